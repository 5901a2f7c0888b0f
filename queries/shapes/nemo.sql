-- Title: a NeMo manifest
-- Input: docs
-- When: bool_and(json_exists(json, '$.audio_filepath'))
-- Segments of one recording are told apart by their offset.
select
    if((json ->> 'offset')::double > 0, clip_name(json ->> 'audio_filepath') || '@' || (json ->> 'offset'), json ->> 'audio_filepath') as test_id,
    json ->> 'audio_filepath' as audio_path,
    json ->> 'text' as reference_text,
    json ->> 'pred_text' as asr_transcript,
    coalesce(json ->> 'language', json ->> 'lang', json ->> 'source_lang') as language,
    json_merge_patch(json, '{"audio_filepath": null, "text": null, "pred_text": null}') as record
from docs
