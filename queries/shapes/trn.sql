-- Title: sclite trn
-- Input: lines
-- When: bool_and(line like ';;%' or regexp_matches(line, '\([^()\s]+( -?[\d.]+)?\)$'))
-- Each line is the words and then its id in brackets. A choice such as { A / B } is settled once the sides are joined.
select
    regexp_extract(line, '\(([^()\s]+)[^()]*\)$', 1) as test_id,
    regexp_replace(line, '\s*\([^()]*\)$', '') as words
from lines
where line not like ';;%'
