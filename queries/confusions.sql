-- Each stretch of misheard words in each failed trial, such as 'fifty → fifteen'.
select trial_no, if({reveal}, confusion, coalesce(masked, confusion)) as confusion
from confusion_rows
