use holm_client::Event;
use holm_protocol::*;
use serde_json::json;

use crate::club::Club;
use crate::rig::*;

/// Speaks until the listener has heard that sound.
#[track_caller]
pub(crate) fn carry(speaker: &mut Player, listener: &mut Player, is_for_party: bool, sound: u8) {
    listener.until(|listener| {
        speaker.client.speak(VoiceFrame { sequence: 0, is_for_party, opus: vec![sound] });
        speaker.pump();
        std::thread::sleep(std::time::Duration::from_secs_f64(VOICE_FRAME_SECONDS));
        sounds(listener).contains(&sound)
    });
}

fn sounds(listener: &Player) -> Vec<u8> {
    listener
        .events
        .iter()
        .filter_map(|it| if let Event::Voice(voice) = it { Some(voice.opus[0]) } else { None })
        .collect()
}

#[test]
fn the_server_silences_the_muted_and_drops_what_is_too_long_or_too_fast() {
    let mut club = Club::with(world("voice = true", &[("field", FLAT)]));
    let mut ann = club.server.join_as("ann", "Ann");
    let switch = |name: &str, is_on: bool| json!({ "action": "switch", "to": { name: is_on } });
    let who = club.id_of("Ann");
    let orders = [
        (switch("voiceOff", true), switch("voiceOff", false)),
        (switch("chatMuted", true), switch("chatMuted", false)),
        (json!({ "action": "mute", "who": who, "reason": "" }), json!({ "action": "unmute", "who": who })),
    ];
    for (round, (silence, free)) in orders.into_iter().enumerate() {
        assert_eq!(club.act(silence), 200);
        ann.until(|it| it.ui_event("voice")["refusal"].is_string());
        ann.client.speak(VoiceFrame { sequence: 0, is_for_party: false, opus: vec![99] });
        // The answer to a later message shows that the frame has been dealt with.
        ann.say(&format!("/sync{round}"));
        ann.hear(&format!("!There is no /sync{round} here. /help lists the commands."));
        let snapshots = ann.snapshots();
        ann.until(|it| it.snapshots() > snapshots + 4);
        assert_eq!(club.act(free), 200);
        carry(&mut ann, &mut club.olga, false, round as u8);
    }
    ann.client.speak(VoiceFrame { sequence: 0, is_for_party: false, opus: vec![99; MAX_VOICE_BYTES + 1] });
    for _ in 0..1000 {
        ann.client.speak(VoiceFrame { sequence: 0, is_for_party: false, opus: vec![50] });
    }
    carry(&mut ann, &mut club.olga, false, 3);
    let heard = sounds(&club.olga);
    assert!(!heard.contains(&99) && heard.iter().filter(|sound| **sound == 50).count() < 500, "{heard:?}");
}
