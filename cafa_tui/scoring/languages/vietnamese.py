"""Vietnamese: its spoken numbers, which masking needs."""

from cafa_tui.scoring.languages.language import Language, numbered, wordset

VIETNAMESE = Language(
    code="vi",
    names=wordset("vie vietnamese"),
    decimal_comma=True,
    spoken_numbers=numbered("không một/mốt hai ba bốn/tư năm/lăm/nhăm sáu bảy/bẩy tám chín mười", 0),
    numbers_only_here=wordset("ba hai"),
)
