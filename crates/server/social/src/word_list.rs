//! Finds the host's banned words in a message or a name, in spite of letter case, accents, look-alikes and spacing.

use aho_corasick::AhoCorasick;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_script::{Script, UnicodeScript};

use crate::{names, text};

const MOST_ENTRIES: usize = 5000;
const MOST_ENTRY_CHARS: usize = 64;

#[derive(Default)]
pub struct WordList(Option<AhoCorasick>);

/// Reads a list as it is typed or pasted, with a line break or a comma between its entries.
pub fn parse(typed: &str) -> Result<Vec<String>, String> {
    let mut entries: Vec<String> = typed.split(['\n', '\r', ',', '，', '、', ';']).map(text::tidy).collect();
    entries.retain(|entry| !entry.is_empty());
    if entries.len() > MOST_ENTRIES {
        return Err("The list can have 5,000 entries at most.".into());
    }
    for entry in &entries {
        if entry.chars().count() > MOST_ENTRY_CHARS {
            let start: String = entry.chars().take(20).collect();
            return Err(format!("“{start}…” has over {MOST_ENTRY_CHARS} characters. Put each word on its own line."));
        } else if split(entry).is_empty() {
            return Err(format!("“{entry}” has no letter, digit or emoji to look for."));
        }
    }
    Ok(entries)
}

impl WordList {
    /// An entry matches whole words, but a `*` at either end stands for any more letters there.
    pub fn new(entries: &[String]) -> Self {
        let mut patterns = Vec::new();
        for entry in entries {
            let [before, after] = [entry.starts_with('*'), entry.ends_with('*')].map(|it| if it { "" } else { " " });
            for spelling in [entry.to_lowercase(), entry.to_uppercase()] {
                patterns.extend(fold(&split(&spelling)).map(|form| format!("{before}{form}{after}")));
            }
        }
        Self(AhoCorasick::new(patterns).ok().filter(|_| !entries.is_empty()))
    }

    pub fn is_found_in(&self, text: &str) -> bool {
        let Some(patterns) = &self.0 else { return false };
        let words = split(text);
        let readings = [split(&names::space_out(text)), join_single_letters(&words), words];
        readings.iter().flat_map(|words| fold(words)).any(|form| patterns.is_match(&format!(" {form} ")))
    }
}

/// An emoji, or a letter of a script that is written without spaces, counts as a word.
fn split(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in text.nfkc().filter(|letter| !text::is_invisible(*letter)) {
        if stands_alone(letter) {
            spaced.extend([' ', letter, ' ']);
        } else {
            spaced.push(if letter.is_alphanumeric() || is_combining_mark(letter) { letter } else { ' ' });
        }
    }
    // An accent with no letter before it is not a word. A Thai vowel sign is a mark too, but it counts.
    let is_word = |word: &&str| word.chars().any(|letter| !is_combining_mark(letter) || stands_alone(letter));
    spaced.split_whitespace().filter(is_word).map(String::from).collect()
}

fn stands_alone(letter: char) -> bool {
    use Script::{Han, Hiragana, Katakana, Khmer, Lao, Myanmar, Thai};
    matches!(letter.script(), Han | Hiragana | Katakana | Khmer | Lao | Myanmar | Thai)
        || matches!(letter, '\u{2600}'..='\u{27bf}' | '\u{1f000}'..='\u{1faff}')
}

/// Joins runs of single letters, as in "b a d" and "b.a.d".
fn join_single_letters(words: &[String]) -> Vec<String> {
    let is_letter = |word: &String| word.chars().count() == 1 && !word.starts_with(stands_alone);
    words.chunk_by(|a, b| is_letter(a) && is_letter(b)).map(<[String]>::concat).collect()
}

fn fold(words: &[String]) -> [String; 2] {
    let forms: Vec<names::Forms> = words.iter().map(|word| names::forms(word)).collect();
    [0, 1].map(|index| forms.iter().map(|form| form[index].as_str()).collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_word_is_found_in_disguise_but_not_inside_another() {
        let entries = parse("\u{feff}Twit, noob*\r\n\r\n big  head \n*poo*\nдурак\n笨蛋\n💩").unwrap();
        let list = WordList::new(&entries);
        for text in [
            "you twit!",
            "TWIT",
            "twít",
            "t w i t",
            "t.w.i.t",
            "tw\u{200b}it",
            "ｔｗｉｔ",
            "twіt",
            "BigTwit99",
            "n00bs",
            "Big-Head",
            "shampooing",
            "ДУРАК",
            "你是笨蛋吗",
            "你是twit",
            "ha💩",
        ] {
            assert!(list.is_found_in(text), "{text}");
        }
        for text in ["twitter", "nitwit", "big heads", "a big dog", "дураков", "鸡蛋", "🙂", ""] {
            assert!(!list.is_found_in(text), "{text}");
        }
        assert!(parse("*").is_err() && parse(&"a".repeat(65)).is_err() && parse(&"a,".repeat(5001)).is_err());
    }

    #[test]
    fn any_entry_is_found_in_itself_and_not_in_a_message_without_letters() {
        let letters: Vec<char> = "aZ1 я小*.-\u{301}\u{200d}ßİ🙂ﷺก".chars().collect();
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        for _ in 0..500 {
            let typed: String =
                (0..random.random_range(1..9)).map(|_| letters[random.random_range(0..letters.len())]).collect();
            let Some(entries) = parse(&typed).ok().filter(|entries| !entries.is_empty()) else { continue };
            let list = WordList::new(&entries);
            assert!(list.is_found_in(&format!("well, {} now", typed.to_lowercase())), "{typed:?}");
            assert!(!list.is_found_in("?!"), "{typed:?}");
        }
    }
}
