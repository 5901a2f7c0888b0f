"""Vietnamese: numbers, digits, amounts, negation, fillers and spelled addresses."""

from cafa_tui.scoring.languages.language import CURRENCIES, Language, numbered, phrases, table, wordset

VIETNAMESE = Language(
    code="vi",
    names=wordset("vie vietnamese"),
    decimal_comma=True,
    spoken_numbers=numbered("không một/mốt hai ba bốn/tư năm/lăm/nhăm sáu bảy/bẩy tám chín mười", 0),
    numbers_only_here=wordset("ba hai"),
    reads_meaning=True,
    from_cldr=True,
    letters=str.maketrans("ỹỷýỳỵ", "ĩỉíìị"),
    joined=table("ok: ô kê, ô kay, o k; @: a còng, a cồng, a móc; email: e mail; gmail: g mail"),
    signs={"+": "cộng"},
    scales={
        "mươi": 10,
        "chục": 10,
        "trăm": 100,
        "nghìn": 10**3,
        "ngàn": 10**3,
        "triệu": 10**6,
        "tỷ": 10**9,
        "tỉ": 10**9,
    },
    conjunction="lẻ",
    respelled={"linh": "lẻ"},
    points=wordset("phẩy"),
    not_counts=wordset("không một năm tư"),
    code_cues=wordset("số mã thoại khoản thẻ"),
    currencies=CURRENCIES | table("VND: đồng, đ, ₫, vnđ; USD: đô, đô la"),
    day_first=True,
    hesitations=wordset("ờ ờm ừm à ơ ừ ử ậm hừ hừm ah uh um uhm hm hmm mm ớ á ồ"),
    fillers=tuple(phrases("ạ, nhé, nha, nhỉ, ấy, ơi, thì, là, cái, mà, và, vậy, luôn, vui lòng, xin, gạch")),
    courtesies=table("""thanks: cảm ơn, cám ơn, xin cảm ơn, xin cám ơn; hello: chào, xin chào, alo, a lô;
        sorry: xin lỗi; bye: tạm biệt"""),
    assents=("ok", "okay", "oke", "dạ", "vâng", "rồi", "được rồi"),
    yes="có",
    dot="chấm",
    light=wordset("tôi mình em của được các những đó này đây với lại a thế"),
    same=table("at: @; chấm: dot"),
    negations=("không", "chưa", "đừng", "chẳng", "chả"),
)
