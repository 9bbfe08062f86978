//! Changes to the rules that hold for the whole world.

use holm_protocol::ChatLine;
use holm_social::{AccountId, Line, RULES, word_list};
use holm_store::{Role, Rules};
use serde::Deserialize;

use crate::refusal::{AccountResult, Refusal};
use crate::service::AccountTask;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Switch {
    Closed(bool),
    ChatMuted(bool),
    PrivateChatOff(bool),
    VoiceOff(bool),
    /// The whole list, as it is typed.
    Words(String),
}

/// Changes a rule, and returns a sentence that describes the new setting.
pub(crate) fn change(task: &AccountTask, role: Role, switch: Switch) -> AccountResult<String> {
    if role < Role::Owner && !matches!(switch, Switch::ChatMuted(_) | Switch::VoiceOff(_)) {
        return Err(Refusal::forbidden("Only an owner can change that."));
    }
    task.require_lease("rules".into())?;
    let mut rules = task.get::<Rules>(RULES)?.unwrap_or_default();
    let is_news = matches!(switch, Switch::ChatMuted(_) | Switch::PrivateChatOff(_) | Switch::VoiceOff(_));
    let answer = match switch {
        Switch::Closed(false) if task.accounts.must_stay_closed => {
            return Err(Refusal::new("The server was started with --invite-only, or the world's `access` says so."));
        }
        Switch::Closed(is_on) => {
            rules.is_closed = is_on;
            if is_on { "Players now need an invitation." } else { "The world is open to anyone with its link." }.into()
        }
        Switch::ChatMuted(is_on) => {
            rules.is_chat_muted = is_on;
            if is_on { "The staff have muted everyone for now." } else { "Everyone can chat again." }.into()
        }
        Switch::PrivateChatOff(is_on) => {
            rules.is_private_chat_off = is_on;
            if is_on { "Private chat is off." } else { "Private chat is on." }.into()
        }
        Switch::VoiceOff(is_on) => {
            rules.is_voice_off = is_on;
            if is_on { "The staff have turned voice off." } else { "Voice is on again." }.into()
        }
        Switch::Words(typed) => {
            rules.words = word_list::parse(&typed).map_err(Refusal::new)?;
            let count = rules.words.len();
            format!("The word list has {count} {}.", if count == 1 { "entry" } else { "entries" })
        }
    };
    rules.version += 1;
    task.store.put(RULES, &rules);
    task.accounts.social.rules.publish(rules);
    if is_news {
        task.accounts.social.chat.post(Line::new(AccountId::default(), ChatLine::Notice { text: answer.clone() }));
    }
    Ok(answer)
}
