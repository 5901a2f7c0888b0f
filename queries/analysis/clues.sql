-- What the run itself says about each word, under each intent. Of a large run, every so many tests are read.
-- `texts`: how many distinct texts with the word the NLU took for that intent. The word '' counts them all.
-- `fatal` and `survived`: how often losing the word went with a failure, shared among the words lost, or with a pass.
with chosen as materialized (
    select
        reference_text, asr_transcript, text_control_pass, audio_task_success,
        coalesce(expected_intent, '') as expected, coalesce(predicted_intent, '') as predicted
    from run
    where hash(test_id) % $every = 0 and attribution <> 'INCOMPLETE' and strlen(reference_text) < 2000
),

understood as (
    select reference_text as text, expected as intent from chosen where text_control_pass
    union
    select asr_transcript, predicted from chosen where predicted <> ''
),

lost as (
    select expected as intent, audio_task_success, words_of(asr_transcript) as heard,
        list_filter(words_of(reference_text), lambda word: not list_contains(heard, word)) as words
    from chosen
    where text_control_pass and reference_text <> asr_transcript
)

select word, intent, sum(texts)::int, round(sum(fatal), 6), sum(survived)::int
from (
    select unnest(list_append(words_of(text), '')) as word, intent, 1 as texts, 0::double as fatal, 0 as survived from understood
    union all
    select unnest(words), intent, 0, if(audio_task_success, 0, 1 / len(words)), audio_task_success::int from lost
)
group by all
