-- Transcripts that are heard for several unrelated tests: none of those said much of it.
with repeated as (
    select lower(trim(asr_transcript, ' .!?')) as heard, list(distinct reference_text) as said
    from run
    where is_failure and contains(asr_transcript, ' ') and hash(test_id) % $every = 0
    group by all
    having len(said) >= 3
)

select heard
from (select *, words_of(heard) as words from repeated)
where len([text for text in said if 2 * len(list_intersect(words_of(text), words)) <= len(words)]) >= 3
