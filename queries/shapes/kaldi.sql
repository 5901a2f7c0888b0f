-- Title: Kaldi text
-- Input: lines
-- When: bool_and(regexp_matches(line, '^[\w.:/-]*[\d_][\w.:/-]*(\s|$)')) or (not bool_and(line like '%)') and bool_and(regexp_matches(line, '^[\w.:/-]+(\s|$)')) and list(regexp_extract(line, '^\S+')) = list_sort(list_distinct(list(regexp_extract(line, '^\S+')))))
-- Each line is an id and then the words. Ids with no digit count only when they are distinct and sorted, as Kaldi requires.
select regexp_extract(line, '^\S+') as test_id, regexp_replace(line, '^\S+\s*', '') as words
from lines
