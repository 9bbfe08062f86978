//! Players' names: in any script, but never hidden, and never to be mistaken for another's or for the staff's.

use std::sync::LazyLock;

use holm_protocol::MAX_NAME_CHARS;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::{MOST_MARKS_IN_A_ROW, is_invisible};

pub const NAMELESS: &str = "Guest";
/// These pose as staff when they are all of a name. Within a longer one they are surnames, initials and the like.
const STAFF_NAMES: [&str; 5] = ["server", "system", "announcement", "gm", "сервер"];
/// These pose as staff when they are a whole word of a name.
const STAFF_WORDS: [&str; 9] = ["admin", "admins", "mod", "mods", "owner", "staff", "official", "sysadmin", "админ"];
/// These pose as staff anywhere in a name.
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
pub type Forms = [String; 2];

pub fn clean(typed: &str) -> String {
    visible_part(typed).unwrap_or(NAMELESS.into())
}

/// Whether cleaning it changes what a reader would see.
pub fn loses_something(typed: &str) -> bool {
    let typed: String = crate::text::tidy(typed).nfkc().collect();
    typed.chars().count() > MAX_NAME_CHARS
        || typed.contains(|letter| BADGES.contains(letter) || ":\"“”„".contains(letter))
}

/// None if nothing is left.
pub fn visible_part(typed: &str) -> Option<String> {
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
    Some(name).filter(|name| !name.is_empty())
}

pub fn with_suffix(name: &str, number: u64) -> String {
    let suffix = format!(" {number}");
    cut(name, MAX_NAME_CHARS - suffix.len()) + &suffix
}

/// One form is for what looks alike, such as `I` and `l`, and the other for what differs only in letter case.
pub fn forms(name: &str) -> Forms {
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

/// For finding part of a name, whatever its letter case and accents.
pub fn searchable(name: &str) -> String {
    name.trim()
        .nfkd()
        .filter(|letter| !is_accent(*letter) && !is_invisible(*letter))
        .flat_map(char::to_lowercase)
        .collect()
}

pub fn poses_as_staff(name: &str) -> bool {
    static RESERVED: LazyLock<[Vec<String>; 3]> = LazyLock::new(|| {
        [&STAFF_NAMES[..], &STAFF_WORDS, &STAFF_PARTS]
            .map(|words| words.iter().flat_map(|word| [forms(word), forms(&word.to_uppercase())]).flatten().collect())
    });
    let ([whole_names, words, parts], spaced) = (&*RESERVED, space_out(name));
    let is_among = |form: &str, list: &[String]| list.iter().any(|it| form.replace('l', "i") == it.replace('l', "i"));
    let own_words = [name, &spaced].into_iter().flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric()));
    let whole = [name, name.trim_matches(char::is_numeric)];
    whole.into_iter().flat_map(forms).any(|form| is_among(&form, whole_names))
        || own_words
            .chain(whole)
            .flat_map(forms)
            .any(|form| is_among(&form, words) || parts.iter().any(|part| form.contains(part)))
}

/// Separates words that are run together, as in "BigAnn99".
pub(crate) fn space_out(text: &str) -> String {
    let mut spaced = String::new();
    for letter in text.chars() {
        let starts_word = letter.is_uppercase() && spaced.ends_with(char::is_lowercase);
        if starts_word || spaced.ends_with(|last: char| last.is_numeric() != letter.is_numeric()) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced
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
        for (a, b) in &alike {
            assert!(clash(a, b), "{a} {b}");
        }
        let unlike = [("Ann", "Anna"), ("Ann", "Ann 2"), ("Ali", "All"), ("小明", "小红"), ("🙂", "🙃"), ("कम", "काम")];
        for (a, b) in &unlike {
            assert!(!clash(a, b), "{a} {b}");
        }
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
            "Server",
            "SYSTEM 2",
            "Holm Staff",
        ] {
            assert!(poses_as_staff(&clean(name)), "{name}");
        }
        for name in [
            "Badminton",
            "Stafford",
            "Modest",
            "Sherlock Holmes",
            "Downer",
            "Guest",
            "Erik Holm",
            "Holm",
            "Gary GM",
            "Ian Server",
            "Modi",
            "Mads",
            "Ada Minh",
        ] {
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
