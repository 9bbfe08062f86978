//! The text relay: ids, presence, broadcasts, private messages and an admin. It has nothing to do with the world.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use holm_protocol::DisconnectReason;
use tokio::sync::Notify;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use crate::socket::{CloseCause, Limits, Socket};

/// An admin sends two messages in every frame that it draws, one of them with all its animals.
pub(crate) const LIMITS: Limits = Limits { message_bytes: 16 << 10, messages_per_second: 600.0 };
/// A client with more bytes waiting than this is closed. Each message counts as its text plus `OVERHEAD_BYTES`.
const MOST_WAITING_BYTES: usize = 4 << 20;
const OVERHEAD_BYTES: usize = 64;

/// The protocol, without sockets.
#[derive(Default)]
pub struct Relay {
    /// Ids rise, so the first has been connected longest.
    clients: BTreeMap<u64, Mailbox>,
    next_id: u64,
    admin: Option<u64>,
}

#[derive(Default)]
struct Mailbox {
    texts: Vec<Utf8Bytes>,
    bytes: usize,
    bell: Rc<Notify>,
}

impl Relay {
    pub fn open(&mut self) -> u64 {
        let id = self.next_id;
        self.next_id += 1;
        self.clients.insert(id, Mailbox::default());
        self.tell(id, format!("@id:{id}"));
        self.tell_others(id, format!("[getonl]{id}"));
        id
    }

    pub fn close(&mut self, id: u64, has_failed: bool) {
        self.clients.remove(&id);
        self.tell_others(id, format!("[{}]{id}", if has_failed { "geterr" } else { "getoff" }));
        if self.admin == Some(id) {
            self.admin = self.clients.keys().next().copied();
            if let Some(heir) = self.admin {
                self.tell(heir, "@name:admin".into());
            }
        }
    }

    pub fn receive(&mut self, id: u64, text: &str) {
        if let Some(name) = text.strip_prefix("@name:").filter(|name| !name.is_empty()) {
            if name.split(':').next() == Some("admin") {
                let is_admin = *self.admin.get_or_insert(id) == id;
                self.tell(id, if is_admin { "@name:admin".into() } else { format!("@name:{id}") });
            }
        } else if let Some(rest) = text.strip_prefix("privat:") {
            if let Some((target, payload)) = rest.split_once('#')
                && let Some(target) = target.parse().ok().filter(|number: &u64| number.to_string() == target)
            {
                self.tell(target, format!("{id}@{payload}"));
            }
        } else if text.starts_with("[admins]") && self.admin == Some(id) {
            self.tell_others(id, text.into());
        } else {
            self.tell_others(id, format!("{id}@{text}"));
        }
    }

    /// Takes the messages that wait for a client. Returns `None` if it has fallen too far behind.
    pub fn take(&mut self, id: u64) -> Option<Vec<Utf8Bytes>> {
        let mailbox = self.clients.get_mut(&id).filter(|mailbox| mailbox.bytes <= MOST_WAITING_BYTES)?;
        mailbox.bytes = 0;
        Some(std::mem::take(&mut mailbox.texts))
    }

    fn tell(&mut self, id: u64, text: String) {
        for (mailbox, text) in self.clients.get_mut(&id).into_iter().zip([text]) {
            mailbox.post(text.into());
        }
    }

    fn tell_others(&mut self, id: u64, text: String) {
        let text = Utf8Bytes::from(text);
        for (_, mailbox) in self.clients.iter_mut().filter(|(other, _)| **other != id) {
            mailbox.post(text.clone());
        }
    }
}

impl Mailbox {
    fn post(&mut self, text: Utf8Bytes) {
        self.bytes = self.bytes.saturating_add(text.len() + OVERHEAD_BYTES);
        self.texts.extend((self.bytes <= MOST_WAITING_BYTES).then_some(text));
        self.bell.notify_one();
    }
}

pub(crate) async fn attend(mut socket: Socket, relay: Rc<RefCell<Relay>>) {
    let id = relay.borrow_mut().open();
    let bell = Rc::clone(&relay.borrow().clients[&id].bell);
    let converse = async {
        loop {
            tokio::select! {
                text = socket.receive() => relay.borrow_mut().receive(id, &text?),
                () = bell.notified() => {
                    let texts = relay.borrow_mut().take(id);
                    socket.send(texts.ok_or(DisconnectReason::TooSlow)?).await?;
                }
            }
        }
    };
    let Err::<std::convert::Infallible, CloseCause>(cause) = converse.await;
    relay.borrow_mut().close(id, !matches!(cause, CloseCause::Left));
    socket.close(cause).await;
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three clients, with nothing waiting.
    fn three() -> Relay {
        let mut relay = Relay::default();
        assert_eq!([relay.open(), relay.open(), relay.open()], [0, 1, 2]);
        assert_eq!(heard(&mut relay), ["@id:0|[getonl]1|[getonl]2", "@id:1|[getonl]2", "@id:2"]);
        relay
    }

    fn heard(relay: &mut Relay) -> [String; 3] {
        [0, 1, 2]
            .map(|id| relay.take(id).unwrap_or_default().iter().map(|it| it.as_str()).collect::<Vec<_>>().join("|"))
    }

    #[test]
    fn each_message_goes_where_the_protocol_says() {
        let mut relay = three();
        for (from, text, expected) in [
            (0, "@name:Ann", ["", "", ""]),
            (0, "@name::", ["", "", ""]),
            (0, "@name:", ["", "0@@name:", "0@@name:"]),
            (0, "", ["", "0@", "0@"]),
            (0, "7 chars", ["", "0@7 chars", "0@7 chars"]),
            (1, "[admins][]", ["1@[admins][]", "", "1@[admins][]"]),
            (1, "@name:admin:x", ["", "@name:admin", ""]),
            (2, "@name:admin", ["", "", "@name:2"]),
            (1, "@name:admin", ["", "@name:admin", ""]),
            (1, "[admins][]", ["[admins][]", "", "[admins][]"]),
            (0, "privat:2#a#b", ["", "", "0@a#b"]),
            (0, "privat:0#", ["0@", "", ""]),
            (0, "privat:9#a", ["", "", ""]),
            (0, "privat:+2#a", ["", "", ""]),
            (0, "privat:2", ["", "", ""]),
            (0, "privat:", ["", "", ""]),
        ] {
            relay.receive(from, text);
            assert_eq!(heard(&mut relay), expected, "{text}");
        }
    }

    #[test]
    fn the_longest_connected_alone_succeeds_the_admin_however_that_goes() {
        let mut relay = three();
        relay.receive(1, "@name:admin");
        relay.close(1, true);
        assert_eq!(heard(&mut relay), ["[geterr]1|@name:admin", "", "[geterr]1"]);
        relay.close(0, false);
        assert_eq!(heard(&mut relay), ["", "", "[getoff]0|@name:admin"]);
        relay.close(2, false);
        assert_eq!(relay.admin, None);
    }

    #[test]
    fn a_client_that_does_not_read_is_given_up_and_holds_up_nobody() {
        let (mut relay, text) = (three(), "x".repeat(10_000));
        for _ in 0..1000 {
            relay.receive(0, &text);
            assert_eq!(relay.take(1).unwrap().len(), 1);
        }
        assert!(relay.take(2).is_none() && relay.clients[&2].texts.len() < 500);
    }
}
