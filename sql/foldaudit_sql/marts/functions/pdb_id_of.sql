-- The entry's id in text such as 2OUG_C or 6CYG.A, spelled as the column pdb_id is.
create macro pdb_id_of(text) as lower(internal.id_part(text, 1))
