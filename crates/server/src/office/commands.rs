//! The chat commands that name a player, or are for staff.

use holm_store::Role;

use super::{Denial, Holder, Office, Order, Verdict};
use crate::chat::Line;
use crate::directory::PersonId;
use crate::host::Errand;
use crate::lock;

const MOST_NAME_WORDS: usize = 12;
const MOST_NAMESAKES: usize = 100;
const FOR_ANYONE: [&str; 4] = ["whisper", "block", "unblock", "report"];

pub(crate) struct Typed {
    pub(crate) by: PersonId,
    pub(crate) command: String,
    pub(crate) rest: String,
    /// The last lines that were sent to them alone.
    pub(crate) heard: Vec<Line>,
}

impl Office<'_> {
    pub(crate) fn run_command(&self, typed: &Typed) {
        let answer = self.answer(typed).unwrap_or_else(|Denial(_, why)| why);
        if !answer.is_empty() {
            self.shared.send(typed.by, Errand::Notice(answer));
        }
    }

    fn answer(&self, Typed { by, command, rest, heard }: &Typed) -> Verdict<String> {
        let me = self.holder(*by)?.ok_or(Denial::new("You have been signed out."))?;
        if !FOR_ANYONE.contains(&command.as_str()) {
            self.staff(Some(me.clone()))?;
        }
        if command == "announce" {
            return self.obey(Some(me), Order::Announce { text: rest.clone() }).map(|_| String::new());
        }
        let takes_more = ["whisper", "report", "mute", "kick", "ban"].contains(&command.as_str());
        let (other, rest) = self.split_name(command, rest, takes_more)?;
        let who = other.id;
        let order = match command.as_str() {
            _ if who == me.id => return Err(Denial::new("That is you.")),
            "whisper" if rest.is_empty() => return Err(Denial::new("Write the message after the name.")),
            "whisper" => return self.whisper(&me, &other, rest).map(|()| String::new()),
            "block" | "unblock" => return self.block(me, &other, command == "block"),
            "report" => return self.report(&me, &other, rest, heard),
            "mute" => {
                let (minutes, reason) = split_length(rest)?;
                Order::Mute { who, minutes, reason: reason.into() }
            }
            "ban" => {
                let by_address = rest.split(' ').any(|word| word == "+address");
                let rest = crate::text::tidy(&rest.replace("+address", ""));
                let (minutes, reason) = split_length(&rest)?;
                Order::Ban { who, minutes, reason: reason.into(), by_address }
            }
            "unmute" => Order::Unmute { who },
            "kick" => Order::Kick { who, reason: rest.into() },
            "unban" => Order::Unban { who },
            "goto" => Order::Send { who: me.id, to: who },
            "bring" => Order::Send { who, to: me.id },
            "promote" => Order::Appoint { who, role: Role::Moderator },
            "demote" => Order::Appoint { who, role: Role::Player },
            _ => return Err(Denial::new(format!("There is no /{command}."))),
        };
        self.obey(Some(me), order)
    }

    /// Names have spaces, and a private message or a ban must never reach the wrong person. So it does not guess.
    fn split_name<'t>(&self, command: &str, text: &'t str, takes_more: bool) -> Verdict<(Holder, &'t str)> {
        let nobody = |name: &str| Denial::new(format!("Nobody is called {name}."));
        let text = text.strip_prefix('@').unwrap_or(text);
        let quoted = text.strip_prefix(['"', '“', '„']).and_then(|rest| rest.split_once(['"', '”', '“']));
        if let Some((name, rest)) = quoted.or((!takes_more || text.is_empty()).then_some((text, ""))) {
            if name.trim().is_empty() {
                return Err(Denial::new(format!("Write a name after /{command}.")));
            }
            return Ok((self.holder_named(name)?.ok_or_else(|| nobody(name))?, rest.trim()));
        }
        let ends = text.match_indices(' ').map(|(end, _)| end).chain([text.len()]).take(MOST_NAME_WORDS);
        let mut found: Vec<(Holder, &str)> = Vec::new();
        for end in ends.take_while(|end| text[..*end].chars().count() <= holm_protocol::MAX_NAME_CHARS) {
            let holder = self.holder_named(&text[..end])?.filter(|it| found.iter().all(|(known, _)| known.id != it.id));
            found.extend(holder.map(|holder| (holder, text[end..].trim())));
        }
        let is_plain = found.len() == 1 && !self.may_be_mistyped(&found[0].0.account.name, found[0].1);
        match found.pop() {
            Some(found) if is_plain => Ok(found),
            Some((it, _)) => Err(Denial::new(format!(
                "That could mean two players. Put the name in quotes: /{command} \"{}\" …",
                it.account.name
            ))),
            None => Err(nobody(first_word(text))),
        }
    }

    /// Whether `name` and the first word of `rest` are nearly the longer name of somebody else who is here.
    fn may_be_mistyped(&self, name: &str, rest: &str) -> bool {
        let (start, typed) = (format!("{name} ").to_lowercase(), first_word(rest).to_lowercase());
        let (_, others) = lock(&self.shared.directory).search(&start, MOST_NAMESAKES);
        others.iter().any(|other| match other.name.to_lowercase().strip_prefix(&start).map(first_word) {
            Some(word) if word.parse::<u32>().is_ok() => typed.parse::<u32>().is_ok(),
            Some(word) => strsim::damerau_levenshtein(word, &typed) <= word.chars().count() / 3,
            None => false,
        })
    }
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}

/// Minutes from a start such as `10m` or `2 hours`, and the rest. A length that is misread would last for ever.
fn split_length(text: &str) -> Verdict<(Option<u32>, &str)> {
    let after = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let digits = &text[..text.len() - after.len()];
    if digits.is_empty() {
        return Ok((None, text));
    }
    let (unit, rest) = after.trim_start().split_once(' ').unwrap_or((after.trim_start(), ""));
    let minutes: u32 = match unit.to_lowercase().trim_end_matches([',', ':']) {
        "m" | "min" | "mins" | "minute" | "minutes" => 1,
        "h" | "hr" | "hrs" | "hour" | "hours" => 60,
        "d" | "day" | "days" => 1440,
        "w" | "week" | "weeks" => 7 * 1440,
        _ => return Err(Denial::new("Write the length like 10m, 2h, 7d or 1w, or leave it out.")),
    };
    Ok((Some(minutes.saturating_mul(digits.parse().unwrap_or(u32::MAX))), rest))
}
