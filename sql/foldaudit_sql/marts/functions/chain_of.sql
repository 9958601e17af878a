-- The chain in text such as 2OUG_C or 6CYG.A; NULL if it names none.
create macro chain_of(text) as internal.id_part(text, 2)
