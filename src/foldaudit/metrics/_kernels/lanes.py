"""A vector of LANES numbers for numba kernels. LLVM maps it onto whatever the processor has.

Arithmetic and comparisons work lane by lane, and a plain number beside a vector counts for every
lane. Left to its auto-vectoriser, numba reaches about a quarter of the speed.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen, config
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes: TypeAlias = Any  # exists only inside kernels

LANES = 16 if "+avx512f" in (config.CPU_FEATURES or codegen.get_host_cpu_features()) else 8

_INDEX = ir.IntType(32)
_FUSED = ("contract",)  # lets a multiplication and an addition become one instruction


class _Vector(types.Type):
    def __init__(self, item: types.Type) -> None:
        self.item = item
        super().__init__(f"lanes({item})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        item = manager.lookup(vector.item).get_value_type()
        super().__init__(manager, vector, ir.VectorType(item, LANES))


_MASK = _Vector(types.boolean)


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INDEX, LANES), picks))


def _as_vector(context: Any, builder: Any, value: Any, given: Any, wanted: _Vector) -> Any:
    if isinstance(given, _Vector):
        return value
    empty = ir.Constant(context.get_value_type(wanted), None)
    first = builder.insert_element(
        empty, context.cast(builder, value, given, wanted.item), _INDEX(0)
    )
    return _shuffle(builder, first, empty, [0] * LANES)


def _common_type(*operands: Any) -> _Vector | None:
    vectors = {operand for operand in operands if isinstance(operand, _Vector)}
    are_numbers = all(isinstance(operand, _Vector | types.Number) for operand in operands)
    return vectors.pop() if len(vectors) == 1 and are_numbers else None


def _binary(
    function: Any, emit: Callable[[Any, bool, Any, Any], Any], is_test: bool = False
) -> None:
    """Teach numba a function of two operands. `emit` is told whether they are floats."""

    @type_callable(function)
    def infer(_: Any) -> Any:
        return lambda left, right: (v := _common_type(left, right)) and (_MASK if is_test else v)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _common_type(*signature.args)
        assert vector is not None
        operands = zip(values, signature.args, strict=True)
        left, right = (_as_vector(context, builder, *operand, vector) for operand in operands)
        return emit(builder, isinstance(vector.item, types.Float), left, right)

    for operands in ((_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)):
        lower_builtin(function, *operands)(lower)


def _arithmetic(name: str) -> Callable[[Any, bool, Any, Any], Any]:
    return lambda builder, is_float, left, right: (
        getattr(builder, f"f{name}")(left, right, flags=_FUSED)
        if is_float
        else getattr(builder, name)(left, right)
    )


def _comparison(symbol: str) -> Callable[[Any, bool, Any, Any], Any]:
    return lambda builder, is_float, left, right: (
        builder.fcmp_ordered if is_float else builder.icmp_signed
    )(symbol, left, right)


def _choice(symbol: str) -> Callable[[Any, bool, Any, Any], Any]:
    return lambda builder, is_float, left, right: builder.select(
        _comparison(symbol)(builder, is_float, left, right), left, right
    )


for _name in ("add", "sub", "mul"):
    _binary(getattr(operator, _name), _arithmetic(_name))
    _binary(getattr(operator, f"i{_name}"), _arithmetic(_name))
_binary(operator.truediv, _arithmetic("div"))
for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items():
    _binary(getattr(operator, _name), _comparison(_symbol), is_test=True)
_binary(max, _choice(">"))
_binary(min, _choice("<"))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Point at array[row, column] as a vector. Nothing checks the bounds."""
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, values[0])
    indices = [context.cast(builder, values[i], signature.args[i], types.intp) for i in (1, 2)]
    pointer = cgutils.get_item_pointer(context, builder, kind, array, indices)
    return builder.bitcast(pointer, context.get_value_type(_Vector(kind.dtype)).as_pointer())


@intrinsic
def load(_: Any, array: Any, row: Any, column: Any) -> Lanes:
    """Return array[row, column : column + LANES]."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=1)

    return _Vector(array.dtype)(array, row, column), lower


@intrinsic
def store(_: Any, array: Any, row: Any, column: Any, value: Any) -> Any:
    """Set array[row, column : column + LANES] to a vector of its type, or to one number."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = _as_vector(context, builder, values[3], value, _Vector(array.dtype))
        builder.store(vector, _address(context, builder, signature, values), align=1)

    return types.void(array, row, column, value), lower


@intrinsic
def convert(_: Any, value: Any, dtype: Any) -> Lanes:
    """Return a vector of np.float32, np.float64 or np.int32, from a vector or one number."""
    wanted = _Vector(dtype.instance_type)

    def lower(context: Any, builder: Any, _: Any, values: Any) -> Any:
        if not isinstance(value, _Vector) or value == wanted:
            return _as_vector(context, builder, values[0], value, wanted)
        if isinstance(wanted.item, types.Integer):
            change = builder.fptosi
        else:
            change = builder.fpext if wanted.item == types.float64 else builder.fptrunc
        return change(values[0], context.get_value_type(wanted))

    return wanted(value, dtype), lower


@intrinsic
def where(_: Any, mask: Any, if_true: Any, if_false: Any) -> Lanes:
    vector = _common_type(if_true, if_false)
    assert vector is not None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        options = (
            _as_vector(context, builder, values[i], signature.args[i], vector) for i in (1, 2)
        )
        return builder.select(values[0], *options)

    return vector(mask, if_true, if_false), lower


@intrinsic
def bits(_: Any, mask: Any) -> Any:
    """Return a mask as an integer, with lane 0 in the lowest bit."""

    def lower(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(LANES)), _INDEX)

    return types.int32(mask), lower


@intrinsic
def lane(_: Any, vector: Any, index: Any) -> Any:
    def lower(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.extract_element(*values)

    return vector.item(vector, index), lower


@intrinsic
def shift_up(_: Any, vector: Any) -> Lanes:
    """Move each number to the next lane. Lane 0 gets zero."""

    def lower(_: Any, builder: Any, __: Any, values: Any) -> Any:
        zeros = ir.Constant(values[0].type, None)
        return _shuffle(builder, values[0], zeros, [LANES, *range(LANES - 1)])

    return vector(vector), lower


def _float_function(name: str) -> Any:
    def typed(_: Any, vector: Any) -> Lanes:
        def lower(_: Any, builder: Any, __: Any, values: Any) -> Any:
            kind = ir.FunctionType(values[0].type, [values[0].type])
            symbol = f"llvm.{name}.v{LANES}f{vector.item.bitwidth}"
            return builder.call(
                cgutils.get_or_insert_function(builder.module, kind, symbol), values
            )

        return vector(vector), lower

    typed.__name__ = name
    return intrinsic(typed)


sqrt, floor, fabs = map(_float_function, ("sqrt", "floor", "fabs"))
