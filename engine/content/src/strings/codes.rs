//! The codes of languages: their spelling, what each falls back to, and what the common ones are called.

use unic_langid::{CharacterDirection, LanguageIdentifier};
use weft_data::schema::Name;

/// Each code with the language's name in English and in itself.
const NAMES: [(&str, &str, &str); 48] = [
    ("ar", "Arabic", "العربية"),
    ("bg", "Bulgarian", "Български"),
    ("bn", "Bengali", "বাংলা"),
    ("ca", "Catalan", "Català"),
    ("cs", "Czech", "Čeština"),
    ("da", "Danish", "Dansk"),
    ("de", "German", "Deutsch"),
    ("el", "Greek", "Ελληνικά"),
    ("en", "English", "English"),
    ("eo", "Esperanto", "Esperanto"),
    ("es", "Spanish", "Español"),
    ("es-419", "Latin American Spanish", "Español (Latinoamérica)"),
    ("et", "Estonian", "Eesti"),
    ("fa", "Persian", "فارسی"),
    ("fi", "Finnish", "Suomi"),
    ("fil", "Filipino", "Filipino"),
    ("fr", "French", "Français"),
    ("he", "Hebrew", "עברית"),
    ("hi", "Hindi", "हिन्दी"),
    ("hr", "Croatian", "Hrvatski"),
    ("hu", "Hungarian", "Magyar"),
    ("id", "Indonesian", "Bahasa Indonesia"),
    ("it", "Italian", "Italiano"),
    ("ja", "Japanese", "日本語"),
    ("ko", "Korean", "한국어"),
    ("lt", "Lithuanian", "Lietuvių"),
    ("lv", "Latvian", "Latviešu"),
    ("ms", "Malay", "Bahasa Melayu"),
    ("nb", "Norwegian", "Norsk bokmål"),
    ("nl", "Dutch", "Nederlands"),
    ("pl", "Polish", "Polski"),
    ("pt", "Portuguese", "Português"),
    ("pt-BR", "Brazilian Portuguese", "Português (Brasil)"),
    ("ro", "Romanian", "Română"),
    ("ru", "Russian", "Русский"),
    ("sk", "Slovak", "Slovenčina"),
    ("sl", "Slovenian", "Slovenščina"),
    ("sr", "Serbian", "Српски"),
    ("sv", "Swedish", "Svenska"),
    ("sw", "Swahili", "Kiswahili"),
    ("th", "Thai", "ไทย"),
    ("tr", "Turkish", "Türkçe"),
    ("uk", "Ukrainian", "Українська"),
    ("ur", "Urdu", "اردو"),
    ("vi", "Vietnamese", "Tiếng Việt"),
    ("zh", "Chinese", "中文"),
    ("zh-Hans", "Simplified Chinese", "简体中文"),
    ("zh-Hant", "Traditional Chinese", "繁體中文"),
];

/// A text that is no code of a language.
#[derive(Clone, Debug, thiserror::Error)]
#[error("`{written}` is not the code of a language; {advice}")]
pub struct LanguageCodeError {
    written: Name,
    advice: String,
}

/// The common languages, each as its code and its name in English.
pub fn common_languages() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES.iter().map(|&(code, english, _)| (code, english))
}

/// The usual spelling of a code: `pt-BR` for `pt_br`.
pub fn language_code(written: &str) -> Result<Name, LanguageCodeError> {
    if let Some(parsed) = parse(written) {
        return Ok(parsed.to_string().into());
    }
    let lower = written.to_lowercase();
    let named = NAMES.iter().find(|(_, english, own)| english.to_lowercase() == lower || own.to_lowercase() == lower);
    let advice = match named {
        Some((code, ..)) => format!("did you mean `{code}`?"),
        None => "write one such as `de` or `pt-BR`".into(),
    };
    Err(LanguageCodeError { written: written.into(), advice })
}

/// The grammar allows a language of five to eight letters, but none is registered, so `german` is a mistake.
pub(super) fn parse(code: &str) -> Option<LanguageIdentifier> {
    let parsed: LanguageIdentifier = code.parse().ok()?;
    (!parsed.language.is_empty() && parsed.language.as_str().len() <= 3).then_some(parsed)
}

/// The code and then each wider one: `de-AT`, `de`. A region of Chinese implies its script.
pub fn fallback_codes(code: &str) -> Vec<Name> {
    let Ok(code) = language_code(code) else { return Vec::new() };
    let wider = std::iter::successors(Some(code.as_str()), |code| Some(code.rsplit_once('-')?.0));
    let mut codes: Vec<Name> = wider.map(Name::from).collect();
    let implied: &[&str] = match code.as_str() {
        "zh-TW" | "zh-HK" | "zh-MO" => &["zh-Hant"],
        "zh-CN" | "zh-SG" => &["zh-Hans"],
        _ => &[],
    };
    codes.splice(1..1, implied.iter().copied().map(Name::from));
    codes
}

/// Whether a reader of one can read the other, at least better than a foreign language.
pub(super) fn is_related(one: &str, other: &str) -> bool {
    let parts = |code: &str| {
        let script = fallback_codes(code).iter().find_map(|code| parse(code)?.script);
        Some((parse(code)?.language, script))
    };
    let Some(((language, script), (other_language, other_script))) = parts(one).zip(parts(other)) else { return false };
    language == other_language && script.zip(other_script).is_none_or(|(one, other)| one == other)
}

/// Whether the language is written from right to left.
pub fn is_right_to_left(code: &str) -> bool {
    parse(code).is_some_and(|parsed| parsed.character_direction() == CharacterDirection::RTL)
}

/// What the language calls itself: `Deutsch`, `Deutsch (AT)`, or else its code.
pub(super) fn own_name(code: &str) -> Name {
    let known = fallback_codes(code).into_iter().find_map(|wider| NAMES.iter().find(|(code, ..)| wider == *code));
    let Some((known, _, name)) = known else { return code.into() };
    match code.strip_prefix(known).and_then(|rest| rest.strip_prefix('-')) {
        Some(rest) => format!("{name} ({rest})").into(),
        None => (*name).into(),
    }
}
