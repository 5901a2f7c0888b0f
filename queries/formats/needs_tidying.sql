-- Does anything call for a closer reading, which would tidy the file or name the faulty line? That is: no rows at all,
-- or a row that may be blank or a repeated header.
select not exists (from cells) or exists (
    from cells
    where
        control_cell is not null
        and (regexp_matches(test_id, '^["\x{feff}\x1a]*$') or concat(*columns(*)) ilike '%transcript%')
)
