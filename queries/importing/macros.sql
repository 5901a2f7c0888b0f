-- A clip's file name without its folder and ending. Any other id stays as it is.
create macro clip_name(id) as case
    when contains(id, '.') then regexp_replace(
        stripped(id), '(?i)^(?:.*[/\\])?(.+?)(?:\.(?:wav|flac|mp3|m4a|ogg|opus|sph|pcm|raw|ulaw|webm|aac|json|txt|gz))+$', '\1'
    )
    else stripped(id)
end;

-- Turn 1 may be written 1.0 or 01.
create macro turn_key(turn) as coalesce(as_number(turn)::text, folded(turn));

-- An outcome in another tool's words, as 1 or 0. What is neither stays, and makes the trial incomplete.
create macro their_outcome(cell) as case
    when cell is null or cell in ('0', '1') then cell
    when regexp_full_match(folded(cell), 'ok|success(ful)?|correct|match(ed)?|✓|✔') then '1'
    when regexp_full_match(folded(cell), 'ko|failure|incorrect|wrong|mismatch(ed)?|✗|✘') then '0'
    else coalesce(outcome(cell)::int::text, nullif(stripped(cell), ''))
end;

-- A cell that names one clip, or a JSON list of them.
create macro clips_in(cell) as if(starts_with(cell, '['), try_cast(try_cast(cell as json) as text[]), [cell]);

-- Seconds, from 1.2, "1.200s" or {"seconds": 1, "nanos": 200000000}. Google leaves out a time of 0.
create macro seconds_of(time) as coalesce(
    try_cast(rtrim(time ->> '$', 's') as double),
    coalesce((time ->> 'seconds')::double, 0) + coalesce((time ->> 'nanos')::double, 0) / 1e9
);

create macro timed(word, start, stop, confidence) as {
    word: trim(word), start: round(try_cast(start as double), 3), "end": round(try_cast(stop as double), 3),
    confidence: round(try_cast(confidence as double), 3)
};

create macro json_list(items) as case when len(items) > 0 then to_json(items) end;

-- The whole transcript at each lower rank, from stretches that each have their `alternatives`.
create macro alternatives_of(stretches) as json_list([
    plain_text(array_to_string([
        coalesce(s ->> ('$.alternatives[' || rank || '].transcript'), s ->> '$.alternatives[0].transcript')
        for s in stretches
    ], ' '))
    for rank in range(1, coalesce(list_max([json_array_length(s, '$.alternatives') for s in stretches]), 0)::bigint)
]);
