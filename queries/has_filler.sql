-- Might a row be blank or a repeated header, or every row have been missed? Then the file is tidied before it is read.
select not exists (from cells) or exists (
    from cells
    where
        control_cell is not null
        and (regexp_matches(test_id, '^["\x{feff}\x1a]*$') or concat(*columns(*)) ilike '%transcript%')
)
