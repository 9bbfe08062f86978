//! The `[chat]` of `world.toml`.

use holm_format as format;
use holm_protocol::Channel;

const USUAL: [Channel; 5] = [Channel::World, Channel::Nearby, Channel::Party, Channel::Team, Channel::Private];

pub(crate) fn build(chat: &format::Chat) -> Vec<Channel> {
    let Some(listed) = chat.channels.as_ref() else { return USUAL.into() };
    let mut channels = Vec::new();
    for written in listed {
        let channel = match written {
            format::Channel::World => Channel::World,
            format::Channel::Map => Channel::Map,
            format::Channel::Nearby => Channel::Nearby,
            format::Channel::Party => Channel::Party,
            format::Channel::Team => Channel::Team,
            format::Channel::Private => Channel::Private,
        };
        if !channels.contains(&channel) {
            channels.push(channel);
        }
    }
    channels
}
