-- How a cell is read, and the formulas that several queries share.

create macro stripped(cell) as case
    when ascii(cell) between 33 and 126 and ascii(right(cell, 1)) between 33 and 126 then cell
    else regexp_replace(coalesce(cell, ''), '^[\s\pZ]+|[\s\pZ]+$', '', 'g')
end;

create macro folded(cell) as lower(nfc_normalize(stripped(cell)));

create macro is_given(cell) as regexp_matches(cell, '[^\s\pZ]');

create macro language_spoken(language, locale, otherwise) as coalesce(
    nullif(trim(language), ''), nullif(trim(locale), ''), otherwise
);

-- Pass, fail, or null for anything else.
create macro outcome(cell) as case
    when cell = '1' then true
    when cell = '0' then false
    when regexp_full_match(trim(cell), '(?i)\s*(１|true|t|yes|y|pass(ed)?|vrai|wahr|verdadei?ro|vero|waar)\s*') then true
    when regexp_full_match(trim(cell), '(?i)\s*(０|false|f|no|n|fail(ed)?|faux|falsch|falso|onwaar)\s*') then false
    else case try_cast(replace(trim(cell), ',', '.') as double) when 1 then true when 0 then false end
end;

create macro attribution_of(text_passes, audio_passes) as case
    when text_passes is null or audio_passes is null then 'INCOMPLETE'
    when text_passes and audio_passes then 'HEALTHY'
    when text_passes then 'SPEECH_ATTRIBUTABLE'
    when audio_passes then 'CONTEXT_OR_ORACLE'
    else 'DOWNSTREAM_OR_TEST'
end;

-- A tier may be followed by the words for one, but not by a doubt or a second tier.
create macro tier_of(cell) as case
    when cell is null or cell in ('L0', 'L1', 'L2', 'L3', 'L4') then cell
    else nullif('L' || regexp_extract(
        trim(cell),
        '(?i)^\s*(?:L ?)?([0-4])(?:[.,]0+)?(?:[\s:(–—-]+(?:healthy|benign|semantic|entity|meaning|task|dialog|critical)[^\d?]*)?\s*$',
        1
    ), 'L')
end;

-- Without case and punctuation.
create macro squashed(text) as trim(
    regexp_replace(lower(nfc_normalize(text)), '[[:punct:]\s\pZ‘’“”«»…–—¿¡。，、！？]+', ' ', 'g')
);

-- Without case, and with one spelling of what joins its words.
create macro intent_name(intent) as rtrim(regexp_replace(folded(intent), '(\S)[\s_./:-]+', '\1 ', 'g'));

-- Null unless both are given.
create macro same_intent(expected, predicted) as case
    when is_given(expected) and is_given(predicted) then
        if(expected = predicted, true, intent_name(expected) = intent_name(predicted))
end;

-- A spreadsheet runs text that starts like a formula, unless an apostrophe stands before it.
create macro guarded(cell) as case
    when cell < 'A' and regexp_matches(cell, {formula}) and not regexp_matches(cell, {plain_number})
        then '''' || cell
    else cell
end;

create macro unguarded(cell) as case
    when cell = '' then null
    when starts_with(cell, '''') then if(regexp_matches(cell, {formula}), cell[2:], cell)
    else cell
end;

create macro holds_a_row(cell, delimiter, width) as case
    when strlen(cell) > width and contains(cell, chr(10)) then len(string_split(cell, delimiter)) >= width
    else false
end;

-- Null for a cell that is no number. A comma may be its decimal mark.
create macro as_number(cell) as case
    when isfinite(try_cast(replace(cell::text, ',', '.') as double)) then replace(cell::text, ',', '.')::double
end;

create macro may_hold_entities(cell) as ascii(cell) in (91, 123) or contains(cell, '=');

create macro asks_for(cell, pattern) as regexp_matches(lower(regexp_replace(cell, '([a-z])([A-Z])', '\1 \2', 'g')), pattern);

create macro unseparated(cell) as if(contains(cell, chr(31)), replace(cell, chr(31), ' '), cell);
create macro joined(cell) as string_agg(unseparated(cell), chr(31));
create macro separated(cells) as string_split(cells, chr(31));

create macro listed(words) as if(words = '', [], string_split(words, ' '));

create macro total(counts, chosen) as coalesce(sum(if(chosen, counts, 0)), 0);

-- Undefined is null, never 0.
create macro ratio(part, whole) as part::double / nullif(whole, 0);

-- Errors for each reference word. An empty reference scores the number of inserted words.
create macro error_rate(errors, words) as errors::double / greatest(words, 1);

-- An end of the Wilson 95% interval of a share, with z = ±1.96.
create macro wilson(share, n, z) as case
    when n > 0 then least(1, greatest(0, round(
        (share * n + z * z / 2 + z * sqrt(n * share * (1 - share) + z * z / 4)) / (n + z * z), 15
    )))
end;

-- Each run of white space becomes one plain space. Most texts are plain already.
create macro plain_text(text) as case
    when regexp_full_match(text, '[!-~]+( [!-~]+)*') then text
    else trim(regexp_replace(nfc_normalize(coalesce(text, '')), '[\s\pZ]{2,}|[\t\n\f\r]|[^\PZ ]', ' ', 'g'))
end;

create macro plain_cell(cell) as case when json_valid(cell) then json_normalize(cell) else plain_text(cell) end;

-- Without letter case, spacing and sentence punctuation. What stands before a digit stays: a sign, a decimal point.
create macro wording(text) as case
    when regexp_full_match(text, '[a-z0-9]+( [a-z0-9]+)*') then text
    else regexp_replace(plain_text(regexp_replace(
        replace(lower(nfc_normalize(text)), '’', ''''), '(?:[.,:;!?…"“”«»()¿¡。，、！？：；–—]|\s-+\s)+(\D|$)', ' \1', 'g'
    )), ' ?(\p{Han}) ?', '\1', 'g')
end;

create macro short_digest(text) as left(md5(text), 10);
create macro answer_digest(intent, entities) as short_digest(intent_name(intent) || chr(31) || lower(plain_cell(entities)));

-- The digest in a label's identity: said, heard, what was expected, what the system answered, and the two outcomes.
-- Journals store it, so it must never change within a format version.
create macro evidence(said, heard, expected_intent, predicted_intent, control, audio, expected, predicted) as concat_ws(
    ':',
    short_digest(wording(said)), short_digest(wording(heard)),
    answer_digest(expected_intent, expected), answer_digest(predicted_intent, predicted),
    coalesce(control::int::text, '?') || coalesce(audio::int::text, '?')
);

create macro format_1_evidence(said, heard, expected_intent, predicted_intent, control, audio, expected, predicted) as md5(
    concat_ws(
        chr(31),
        plain_text(said), plain_text(heard), plain_text(expected_intent), plain_text(predicted_intent),
        coalesce(control::text, ''), coalesce(audio::text, ''), plain_cell(expected), plain_cell(predicted)
    )
);

create macro has_twins(traits) as split_part(traits, ' ', 1) <> '1/1';

-- A number as a spreadsheet shortens it, such as 7.73E+15. The range lets DuckDB pass over most rows unread.
create macro is_rounded(cell) as cell >= '0' and cell < ':' and cell like '_%E+__' and strlen(cell) < 16;

create macro opinion(opinions, reviewer) as (opinions::json::map(text, text))[reviewer];

-- The distinct words of a text, near enough to those that WER counts.
create macro words_of(text) as list_distinct(case
    when regexp_full_match(text, '[a-z0-9 ]*') then string_split(text, ' ')
    else regexp_extract_all(replace(lower(text), '’', ''''), '\p{Han}|(?:[^\PL\p{Han}]|[\pN\pM''])+')
end);
-- What a system answers when it has not understood.
create macro is_fallback(intent) as regexp_matches(
    intent_name(coalesce(intent, '')), '^(|unknown|none|null|other|oos|out of scope|no ?match|no intent)$|fallback'
);

-- The intent that a failure was taken for, or null if that was right or is not known.
create macro mistaken_intent(expected, predicted) as case
    when not same_intent(expected, predicted) then intent_name(predicted)
end;

-- What a failure does to the caller: the same wrong intent and entities. With neither known, only the same words count.
create macro consequence_of(expected, predicted, changes, said, heard) as case
    when mistaken_intent(expected, predicted) is not null or changes is not null
        then concat(intent_name(expected), ' / ', mistaken_intent(expected, predicted), ' / ', changes)
    else hash(wording(said), wording(heard))::text
end;
