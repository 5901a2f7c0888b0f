-- Each stretch of misheard words in each failed trial, such as 'fifty → fifteen'.
-- Inputs: confusion_rows.
select trial_no, unnest(separated(revealed)) as confusion
from confusion_rows
