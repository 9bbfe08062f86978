//! Players' names: in any script, but never hidden, and never to be mistaken for another's or for the staff's.

use std::sync::LazyLock;

use holm_protocol::MAX_NAME_CHARS;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::{MOST_MARKS_IN_A_ROW, is_invisible};

pub(crate) const NAMELESS: &str = "Guest";
/// These pose as staff when they are a whole word of a name; the others, anywhere in it.
const STAFF_WORDS: [&str; 15] = [
    "admin",
    "admins",
    "mod",
    "mods",
    "owner",
    "staff",
    "server",
    "system",
    "holm",
    "official",
    "announcement",
    "sysadmin",
    "gm",
    "админ",
    "сервер",
];
const STAFF_PARTS: [&str; 10] = [
    "administrator",
    "moderator",
    "администратор",
    "модератор",
    "владелец",
    "管理员",
    "管理員",
    "管理者",
    "版主",
    "官方",
];
/// These would look like the badge of staff.
const BADGES: &str = "★☆⭐✓✔✅☑🛡👑⛨";

/// What a name can be mistaken for. Two names that share a form are the same name.
pub(crate) type Forms = [String; 2];

pub(crate) fn clean(typed: &str) -> String {
    let spaced = crate::text::tidy(typed);
    let (mut name, mut marks) = (String::new(), 0);
    for letter in spaced.nfkc().filter(|letter| !BADGES.contains(*letter)) {
        // Persian, the scripts of India and emoji need the two joiners, but only after something that is not Latin.
        let joins = is_joiner(letter) && name.ends_with(|last: char| last > '\u{5ff}' && !is_joiner(last));
        marks = if is_combining_mark(letter) {
            marks + 1
        } else if is_invisible(letter) {
            marks
        } else {
            0
        };
        let is_loose = marks > MOST_MARKS_IN_A_ROW || (marks > 0 && (name.is_empty() || name.ends_with(' ')));
        if joins || !(is_invisible(letter) || is_loose) {
            // Commands put a name in double quotes, and the chat puts a colon after it.
            name.push(match letter {
                '"' | '“' | '”' | '„' => '\'',
                ':' => ' ',
                other => other,
            });
        }
    }
    let name = cut(&crate::text::tidy(&name.nfc().collect::<String>()), MAX_NAME_CHARS);
    if name.is_empty() { NAMELESS.into() } else { name }
}

pub(crate) fn with_suffix(name: &str, number: u64) -> String {
    let suffix = format!(" {number}");
    cut(name, MAX_NAME_CHARS - suffix.len()) + &suffix
}

/// One form is for what looks alike, such as `I` and `l`, and the other for what differs only in letter case.
pub(crate) fn forms(name: &str) -> Forms {
    let skeleton = |text: &str| unicode_security::skeleton(text).collect::<String>();
    let bare = |text: String| {
        let visible = text.chars().filter(|letter| !is_invisible(*letter) && !is_accent(*letter) && *letter != ' ');
        let visible: String = visible.collect();
        let letters: String =
            visible.chars().filter(|letter| letter.is_alphanumeric() || is_combining_mark(*letter)).collect();
        if letters.is_empty() { visible } else { letters }
    };
    [skeleton(name), name.into()].map(|form| bare(skeleton(&form.to_lowercase())))
}

pub(crate) fn poses_as_staff(name: &str) -> bool {
    static RESERVED: LazyLock<[Vec<String>; 2]> = LazyLock::new(|| {
        [&STAFF_WORDS[..], &STAFF_PARTS]
            .map(|words| words.iter().flat_map(|word| [forms(word), forms(&word.to_uppercase())]).flatten().collect())
    });
    let [words, parts] = &*RESERVED;
    let mut spaced = String::new();
    for letter in name.chars() {
        let starts_word = letter.is_uppercase() && spaced.ends_with(char::is_lowercase);
        spaced.extend(starts_word.then_some(' ').into_iter().chain([letter]));
    }
    let own_words = spaced.split(|letter: char| !letter.is_alphanumeric()).chain([name]);
    let mut own_words = own_words.flat_map(|word| [word, word.trim_matches(char::is_numeric)]).flat_map(forms);
    let is_like = |form: &str, word: &str| form.replace('l', "i") == word.replace('l', "i");
    own_words.any(|form| words.iter().any(|word| is_like(&form, word)) || parts.iter().any(|part| form.contains(part)))
}

fn cut(name: &str, most: usize) -> String {
    name.chars().take(most).collect::<String>().trim_end_matches(|last| last == ' ' || is_joiner(last)).into()
}

fn is_joiner(letter: char) -> bool {
    matches!(letter, '\u{200c}' | '\u{200d}')
}

fn is_accent(letter: char) -> bool {
    matches!(letter, '\u{300}'..='\u{36f}' | '\u{1ab0}'..='\u{1aff}' | '\u{1dc0}'..='\u{1dff}' | '\u{20d0}'..='\u{20ff}' | '\u{fe20}'..='\u{fe2f}')
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn clash(a: &str, b: &str) -> bool {
        forms(&clean(a)).iter().any(|form| forms(&clean(b)).contains(form))
    }

    #[test]
    fn a_name_is_one_short_visible_line_in_any_script() {
        assert_eq!(clean("  Ann\r\n\u{1b}[2J\u{202e} 小明 "), "Ann [2J 小明");
        assert_eq!(clean("\u{3164}\u{200b}\u{2800}\u{301}\u{200d}"), NAMELESS);
        assert_eq!(with_suffix(&clean(&"я".repeat(99)), 12), "я".repeat(21) + " 12");
        for name in ["علی\u{200c}رضا", "प्रिया", "Nguyễn", "김민준", "👩\u{200d}🚀", "O'Neil", "<b>x</b>"]
        {
            assert_eq!(clean(name), name);
        }
    }

    #[test]
    fn look_alikes_clash_and_different_names_do_not() {
        let alike = [
            ("Ann", "Аnn"),
            ("Ann", "ANN"),
            ("Ann", "Ａｎｎ"),
            ("Ann", "A\u{200d}n\u{ad}n"),
            ("Ann", "A nn."),
            ("Ann", "𝐀𝐧𝐧"),
            ("Ann", "Ạnn"),
            ("Bill", "BiIl"),
            ("Bill", "BILL"),
            ("Bob", "B0b"),
            ("Tom", "Torn"),
            ("Вова", "ВОВА"),
            ("BOBA", "ВОВА"),
            ("Ann", "Ann\u{3164}"),
        ];
        alike.iter().for_each(|(a, b)| assert!(clash(a, b), "{a} {b}"));
        let unlike = [("Ann", "Anna"), ("Ann", "Ann 2"), ("Ali", "All"), ("小明", "小红"), ("🙂", "🙃"), ("कम", "काम")];
        unlike.iter().for_each(|(a, b)| assert!(!clash(a, b), "{a} {b}"));
    }

    #[test]
    fn staff_words_are_found_in_disguise_but_not_in_ordinary_names() {
        for name in [
            "Admin",
            "аdmіn",
            "ADMIN",
            "A d m i n",
            "[Mod] Ann",
            "ModAnn",
            "0wner",
            "admin42",
            "Admln",
            "Official Ann",
            "TheModerator",
            "管理员小明",
            "Админ",
        ] {
            assert!(poses_as_staff(&clean(name)), "{name}");
        }
        for name in ["Badminton", "Stafford", "Modest", "Sherlock Holmes", "Downer", "Guest"] {
            assert!(!poses_as_staff(name), "{name}");
        }
    }

    #[test]
    fn cleaning_any_text_gives_a_name_that_stays_as_it_is() {
        let letters: Vec<char> =
            "aZ я小 \"\t\u{301}\u{323}\u{200d}\u{200c}\u{202e}\u{3164}\u{fe0f}عक\u{94d}ﷺ´★\u{e000}".chars().collect();
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        for _ in 0..20_000 {
            let typed: String =
                (0..random.random_range(0..40)).map(|_| letters[random.random_range(0..letters.len())]).collect();
            let name = clean(&typed);
            assert!((1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !forms(&name)[0].is_empty(), "{typed:?}");
            assert_eq!(forms(&clean(&name)), forms(&name), "{typed:?}");
        }
    }
}
