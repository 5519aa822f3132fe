"""Phrases that show how dates, times and the like are said, for types whose examples are too few to."""

from collections.abc import Collection, Iterable

from reibun.entities import Kind
from reibun.tokens import Words, words_of

# Numbers, months and weekdays stand for all of their class, so each way of speaking is needed only once.
_SAMPLES: dict[str, dict[Kind, str]] = {
    "en": {
        "time": "quarter past nine|quarter to six|half past two|ten past four|twenty to five|seven thirty"
        "|eight forty five|3 pm|11 am|six o'clock|10:15|4:30 pm|eleven|noon|midnight|five in the afternoon",
        "date": "today|tomorrow|tonight|the day after tomorrow|friday|next tuesday|this sunday|may third"
        "|june 12|april twenty first|the fifth|the second of march|the twenty eighth of july"
        "|the 4th of august|october 9th",
        "duration": "two hours|ten minutes|forty five minutes|half an hour|an hour|an hour and a half"
        "|three days|a week",
        "money": "twenty dollars|$15|£40|fifty pounds|30 euros|two hundred dollars",
    },
    "de": {
        "time": "viertel nach neun|viertel vor sechs|halb drei|zehn nach vier|sieben uhr|acht uhr dreißig"
        "|14 uhr|10:15|16:30 uhr|mitternacht|fünf uhr nachmittags",
        "date": "heute|morgen|übermorgen|freitag|nächsten dienstag|diesen sonntag|dritten mai|12. juni",
        "duration": "zwei stunden|zehn minuten|eine halbe stunde|anderthalb stunden|drei tage|eine woche",
        "money": "zwanzig euro|15 €|fünfzig franken",
    },
    "ja": {
        "time": "三時|十時半|十一時十五分|午後二時|午前九時|朝八時|夜七時|18時|10時30分|正午",
        "date": "今日|明日|明後日|あした|あさって|金曜日|水曜|来週の火曜日|今週の日曜日"
        "|五日|二十三日|六月十日|4月12日|来月の三日",
        "duration": "二時間|三十分|一時間半|15分間|三日間|一週間",
        "money": "五百円|三千円|一万円|1500円",
    },
}
# Where each character is a token, a few examples don't even show which ones make up names.
_SURNAMES = {
    "ja": "佐藤 鈴木 高橋 田中 伊藤 渡辺 山本 中村 小林 加藤 吉田 山田 佐々木 松本 井上 木村 清水 山崎"
    " 池田 橋本 阿部 斎藤 山下 中島 前田 藤田 後藤 小川 岡田 長谷川 村上 近藤 石井 坂本 遠藤 青木"
    " 藤井 西村 福田 太田 三浦 藤原 岡本 中野 サトウ スズキ タナカ ヤマダ タカハシ"
    " 森 林 原 関 堀 谷 東 スミス ジョンソン ブラウン リー チャン グエン ガルシア"
    " 山田太郎 佐藤花子 鈴木健一 中村美咲"
}
_ARTICLES = ("the",)


def sample_phrases(kind: Kind, language: str, stored: Iterable[Words]) -> list[Words]:
    """They start with an article only if one of a type's `stored` phrases does."""
    phrases = _SAMPLES.get(language, {}).get(kind)
    unused = set(_ARTICLES) - {words[0] for words in stored}
    return [words[words[0] in unused :] for words in map(words_of, phrases.split("|"))] if phrases else []


def sample_names(language: str, stored: Collection[Words]) -> list[Words]:
    """Common surnames, if at least half of a type's `stored` phrases start with one."""
    names = tuple(_SURNAMES.get(language, "").split())
    named = sum("".join(words).startswith(names) for words in stored)
    return list(map(words_of, names)) if 2 * named >= len(stored) > 0 else []
