//! The chat's port. A client hears the world's chat at once, and its first message says which player it speaks for.

use std::cell::RefCell;
use std::convert::Infallible;
use std::net::IpAddr;
use std::rc::{Rc, Weak};
use std::time::{Duration, SystemTime};

use holm_protocol::{Channel, ChatLine, DisconnectReason};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Guest, JsonState};
use crate::socket::{CloseCause, Socket};

const TURN: Duration = Duration::from_millis(25);
const MOST_ID_BYTES: usize = 64;
/// The protocol's label for each channel.
const LABELS: [&str; 3] = ["世界", "团队", "密聊"];
const COMMANDS: [&str; 3] = ["world", "party", "whisper"];
const WHISPER: usize = 2;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ChatRequest {
    channel: Value,
    player_name: Option<String>,
    player_id: Value,
    content: String,
}

struct ChatClient {
    json_state: Rc<JsonState>,
    address: IpAddr,
    guest: Weak<RefCell<Guest>>,
    /// A client that is not on the map's port gets a player of its own, which is kept here with the id that it brought.
    own: Option<(Rc<RefCell<Guest>>, String)>,
    place: Option<u64>,
}

pub(crate) async fn chat(mut socket: Socket, json_state: Rc<JsonState>) {
    let chat_client = ChatClient { json_state, address: socket.address, guest: Weak::new(), own: None, place: None };
    let Err(cause) = chat_client.converse(&mut socket).await;
    socket.close(cause).await;
}

impl ChatClient {
    async fn converse(mut self, socket: &mut Socket) -> Result<Infallible, CloseCause> {
        let mut turns = tokio::time::interval(TURN);
        self.json_state.endpoint.read_chat(&mut self.place);
        loop {
            let lines = tokio::select! {
                text = socket.receive() => self.say(serde_json::from_str(&text?).map_err(|_| DisconnectReason::Malformed)?)?,
                _ = turns.tick() => self.listen()?,
            };
            socket.send(lines.into_iter().filter_map(|line| self.write(line))).await?;
        }
    }

    /// Returns any answer for the sender alone.
    fn say(
        &mut self,
        ChatRequest { channel, player_name, player_id, content }: ChatRequest,
    ) -> Result<Vec<ChatLine>, CloseCause> {
        let id =
            player_id.as_str().map(Into::into).or(player_id.as_number().map(ToString::to_string)).unwrap_or_default();
        let Some(guest) = self.identify(id, player_name.unwrap_or_default())? else {
            return Ok(vec![ChatLine::Notice { text: "That was not sent: that playerId is not yours.".into() }]);
        };
        let number = channel.as_u64().or_else(|| channel.as_str()?.parse().ok());
        let channel = number.map_or(WHISPER, |number| number.min(WHISPER as u64) as usize);
        if !content.trim().is_empty() {
            guest.borrow_mut().say(format!("/{} {content}", COMMANDS[channel]));
        }
        Ok(Vec::new())
    }

    /// Every client knows every id, so an id is believed only from its player's address, and from one socket.
    fn identify(&mut self, id: String, name: String) -> Result<Option<Rc<RefCell<Guest>>>, CloseCause> {
        if let Some(guest) = self.guest.upgrade() {
            return Ok(Some(guest));
        }
        let guest = match self.json_state.find(&id) {
            Some(guest) if guest.borrow().address == self.address && !guest.borrow().has_chat => guest,
            None if !self.json_state.has_issued(&id) && id.len() <= MOST_ID_BYTES => {
                let guest = self.json_state.enrol(Guest::new(&self.json_state, self.address, name)?);
                guest.borrow_mut().wants_to_enter = true;
                Rc::clone(&self.own.insert((guest, id)).0)
            }
            _ => return Ok(None),
        };
        (guest.borrow_mut().has_chat, self.guest) = (true, Rc::downgrade(&guest));
        Ok(Some(guest))
    }

    fn listen(&mut self) -> Result<Vec<ChatLine>, CloseCause> {
        if let Some((guest, id)) = &self.own {
            guest.borrow_mut().pump()?;
            let name = guest.borrow().name.clone().filter(|_| !id.is_empty());
            self.json_state.own_ids.borrow_mut().extend(name.map(|name| (name, id.clone())));
        }
        let mut lines = self.json_state.endpoint.read_chat(&mut self.place);
        lines.retain(|line| matches!(line, ChatLine::Said { .. }));
        if let Some(guest) = self.guest.upgrade() {
            lines.extend(guest.borrow_mut().heard.drain(..));
        }
        Ok(lines)
    }

    fn write(&self, line: ChatLine) -> Option<String> {
        let (channel, name, id, text) = match line {
            ChatLine::Said { channel: Channel::Sent, name, text, .. } => {
                let own = self.guest.upgrade()?.borrow().name.clone()?;
                (WHISPER, own.clone(), self.json_state.id_of(&own), format!("→ {name}: {text}"))
            }
            ChatLine::Said { channel, name, text, .. } => {
                let number =
                    [Channel::Party, Channel::Private].iter().position(|it| *it == channel).map_or(0, |it| it + 1);
                (number, name.clone(), self.json_state.id_of(&name), text)
            }
            // A notice is sent as a whisper from an empty name, which no player can have.
            ChatLine::Notice { text } => (WHISPER, String::new(), String::new(), text),
            ChatLine::Joined { .. } | ChatLine::Left { .. } => return None,
        };
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let time = format!("{:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
        let content = format!("[{time}][{}][{name}]:{text}", LABELS[channel]);
        Some(json!({ "content": content, "channel": channel, "roleInfo": id }).to_string())
    }
}

impl Drop for ChatClient {
    fn drop(&mut self) {
        if let Some(guest) = self.guest.upgrade() {
            guest.borrow_mut().has_chat = false;
        }
        let name = self.own.as_ref().and_then(|(guest, _)| guest.borrow().name.clone());
        if let Some(name) = name {
            _ = self.json_state.own_ids.borrow_mut().remove(&name);
        }
    }
}
