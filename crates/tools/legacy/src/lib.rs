//! Adapters for the browser clients of two older tutorial servers: a text relay, and a JSON map with its chat.
//!
//! Internal to Holm. They run on one thread of their own, and reach the server only through its [`Endpoint`].

mod json;
mod relay;
mod socket;

use std::io;
use std::net::TcpListener;
use std::rc::Rc;

use holm_server::Endpoint;
use tokio::task::LocalSet;

pub use crate::json::{ChatRequest, MapRequest};
pub use crate::relay::Relay;

/// Where each protocol is spoken, if it is.
pub struct Listeners {
    pub relay: Option<TcpListener>,
    pub json_map: Option<TcpListener>,
    pub json_chat: Option<TcpListener>,
}

/// Starts the adapters, which run until the process ends.
pub fn start(endpoint: Endpoint, Listeners { relay, json_map, json_chat }: Listeners) -> io::Result<()> {
    let has_json = json_map.is_some() || json_chat.is_some();
    let map = has_json.then(|| json::choose_map(&endpoint)).transpose().map_err(io::Error::other)?;
    if relay.is_none() && !has_json {
        return Ok(());
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let run = move || {
        let (tasks, room, json_state) =
            (LocalSet::new(), Rc::default(), Rc::new(json::JsonState::new(endpoint.clone(), map.unwrap_or_default())));
        let chat_client = Rc::clone(&json_state);
        tasks.spawn_local(socket::serve(relay, endpoint.clone(), relay::LIMITS, move |it| {
            relay::attend(it, Rc::clone(&room))
        }));
        tasks.spawn_local(socket::serve(json_map, endpoint.clone(), json::LIMITS, move |it| {
            json::play(it, Rc::clone(&json_state))
        }));
        tasks.spawn_local(socket::serve(json_chat, endpoint, json::LIMITS, move |it| {
            json::chat(it, Rc::clone(&chat_client))
        }));
        runtime.block_on(tasks);
    };
    std::thread::Builder::new().name("legacy".into()).spawn(run).map(drop)
}
