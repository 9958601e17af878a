-- Part 1 (the id) or 2 (the chain) of text such as 2OUG_C, 6CYG.A, 1h38D or pdb_00002oug.
create macro internal.id_part(text, part) as nullif(
    regexp_extract_all(trim(text), internal.pdb_id_pattern(), part)[1], ''
)
