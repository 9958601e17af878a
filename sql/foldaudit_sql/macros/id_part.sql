-- Part 1 (the id) or 2 (the chain) of text such as 2OUG_C, 6CYG.A, 1h38D or pdb_00002oug.
create macro id_part(text, part) as nullif(
    regexp_extract_all(
        trim(text),
        '(?i)^(?:pdb_0000)?(pdb_[0-9a-z]{8}|[0-9][0-9a-z]{3})[_.: -]?([0-9a-z]{0,4})$',
        part
    )[1],
    ''
)
