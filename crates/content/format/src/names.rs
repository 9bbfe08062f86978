//! Matches names as people write them, and guesses at what a misspelt one means.

use unicode_normalization::UnicodeNormalization;

/// Names match whatever their letter case and width, and however their accents are composed.
pub fn same_name(a: &str, b: &str) -> bool {
    a.nfkc().flat_map(char::to_lowercase).eq(b.nfkc().flat_map(char::to_lowercase))
}

/// `viewDistance`, `view-distance` and `VIEW_DISTANCE` are all `view_distance`, and `color` is `colour`.
pub fn is_key(written: &str, key: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(written).eq(letters(key)) || american_spelling(key).is_some_and(|key| letters(written).eq(letters(&key)))
}

pub(crate) fn american_spelling(key: &str) -> Option<String> {
    key.strip_suffix("colour").map(|start| format!("{start}color"))
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing takes time in proportion to both lengths, and no real name is this long.
    let word: String = word.chars().take(200).flat_map(char::to_lowercase).collect();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let contains = word.len().min(candidate.len()) > 2 && (candidate.contains(&word) || word.contains(&candidate));
        // Rigs put a prefix on their names, as in `mixamorig:Head`.
        let ending = candidate.rsplit([':', '|']).next().unwrap_or_default();
        let [whole, ending] =
            [candidate.as_str(), ending].map(|name| strsim::normalized_damerau_levenshtein(&word, name));
        whole.max(ending).max(if contains { 0.6 } else { 0.0 })
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// "Did you mean", or else the list of what is allowed.
pub fn suggest(word: &str, candidates: &[&str]) -> String {
    match closest(word, candidates.iter().copied()) {
        Some(candidate) => format!("did you mean `{candidate}`?"),
        None if candidates.is_empty() => "there are none to choose from".into(),
        None => {
            let distinct = candidates.iter().enumerate().filter(|(index, it)| !candidates[..*index].contains(it));
            format!("choose from `{}`", distinct.map(|(_, it)| *it).take(40).collect::<Vec<_>>().join("`, `"))
        }
    }
}
