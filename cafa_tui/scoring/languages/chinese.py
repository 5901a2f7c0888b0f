"""Chinese: its spoken numbers, which masking needs."""

from cafa_tui.scoring.languages.language import Language, numbered, wordset

CHINESE = Language(
    code="zh",
    names=wordset("zho chi cmn chinese mandarin"),
    spoken_numbers=numbered("零/〇/洞 一/幺/壹 二/两/兩/贰 三/叁 四/肆 五/伍 六/陆 七/柒/拐 八/捌 九/玖", 0),
)
