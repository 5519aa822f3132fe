"""Japanese."""

from reibun.values import language as base
from reibun.values.language import Language, Role, counted

_DAYS_IN_KANA = counted(
    "ついたち, ふつか, みっか, よっか, いつか, むいか, なのか, ようか, ここのか, とおか", 1
)

LANGUAGE = Language(
    code="ja",
    common={
        Role.NUMBER: counted(
            "〇|零|ゼロ|ぜろ|れい, 一|いち|イチ, 二, 三|さん|サン, 四|よん|ヨン,"
            "五, 六|ろく|ロク, 七|なな|しち|ナナ, 八|はち|ハチ, 九|きゅう|キュウ"
        ),
        Role.SCALE: {"十|じゅう": 10, "百|ひゃく": 100, "千": 1e3, "万": 1e4, "億": 1e8, "兆": 1e12},
        Role.ORDINAL_PREFIX: "第",
        Role.ORDINAL_SUFFIX: "番目|つ目|個目|回目|人目|件目",
        Role.FRACTION: {"半": 0.5},
        Role.POINT: "点",
        Role.RANGE: "から|より|まで|以降|と",
        Role.IGNORED: "の|に|で|は|を|が|も|頃|ごろ|ころ|くらい|ぐらい|ほど|程度|約|だいたい"
        "|ちょうど|だけ|です|ですね|えー|えーと|えっと|あの|あのー",
    },
    counts={
        Role.MINUS: "マイナス",
        Role.NUMBER: {
            **counted(
                "ひとつ|ひとり, ふたつ|ふたり, みっつ, よっつ,いつつ, むっつ, ななつ, やっつ, ここのつ", 1
            ),
            "とお": 10,
        },
        Role.IGNORED: "人|名|様|名さま|つ|個|枚|本|台|冊|件|回|杯|匹|階|番|歳|度|人前|パーセント",
    },
    digits={
        Role.NUMBER: {"まる|マル": 0, "にー": 2, "ご|ごー": 5},
        Role.IGNORED: "ー|ハイフン|番",
    },
    letters={
        Role.LETTER: counted(
            "エー|エイ, ビー, シー, ディー, イー, エフ, ジー, エイチ|エッチ, アイ, "
            "ジェー|ジェイ, ケー|ケイ, エル, エム, エヌ, オー, ピー, キュー, アール, エス, ティー,"
            "ユー, ブイ, ダブリュー, エックス, ワイ, ゼット",
            ord("a"),
        )
        | {"ハイフン": ord("-")},
    },
    durations={
        Role.UNIT: {
            "秒|秒間": base.SECOND,
            "分|分間": base.MINUTE,
            "時間": base.HOUR,
            "日|日間|泊": base.DAY,
            "週|週間": base.WEEK,
            "|".join(f"{ka}月{span}" for ka in "かヶヵカケ箇" for span in ("", "間")): base.MONTH,
            "年|年間": base.YEAR,
        },
        Role.AGO: "前",
        Role.LATER: "後|あと|先|今から",
    },
    clock={
        Role.UNIT: {"分": base.MINUTE},
        Role.OCLOCK: "時",
        Role.TO: "前",
        Role.DAY_PART: {
            "午前|am": base.AM,
            "午後|pm": base.PM,
            "朝|今朝|早朝": base.AM,
            "昼|お昼": base.NOON,
            "夕方|晩|今晩": base.EVENING,
            "夜|今夜|深夜|夜中|昨夜": base.NIGHT,
        },
        Role.NAMED_HOUR: {"正午": 12, "真夜中": 0},
        Role.NOW: "今|今すぐ|いま",
    },
    calendar={
        Role.ORDINAL: _DAYS_IN_KANA | {"はつか": 20},
        Role.FIELD: {"年": base.YEAR, "月": base.MONTH, "日": base.DAY},
        Role.ERA: {"令和": 2018, "平成": 1988, "昭和": 1925},
        Role.NUMBER: {"元": 1},
        Role.WEEKDAY: {f"{day}曜|{day}曜日|({day})": at for at, day in enumerate("月火水木金土日")},
        Role.DAY: counted(
            "一昨日|おととい, 昨日|きのう|昨夜|昨晩, 今日|きょう|本日|今朝|今夜|今晩, 明日|あした|あす,"
            "明後日|あさって, 明々後日|しあさって",
            -2,
        ),
        Role.UNIT: {"週": base.WEEK},
        Role.SHIFT: {"先々": -2, "先|去|昨|前の|この前の": -1, "今|この": 0, "来": 1, "再来": 2},
        Role.WEEKEND: "週末",
        Role.COMING: "次の|今度の",
        Role.EDGE: {"初め|頭": 0, "末": 1},
        Role.IGNORED: "西暦|朝|昼|夕方|夜|晩|午前|午前中|午後",
    },
    money={
        Role.MINUS: "マイナス",
        Role.CURRENCY: {
            "円": base.JPY,
            "ドル|米ドル": base.USD,
            "ユーロ": base.EUR,
            "ポンド": base.GBP,
            "フラン": base.CHF,
            "元|人民元": base.CNY,
            "ウォン": base.KRW,
        },
        Role.CENT: {"セント": -1},
    },
    month_first=True,
)
