use holm_protocol::*;
use holm_sim::{Body, Controls, Movement};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

fn snapshot(tick: u32, length: usize) -> Vec<u8> {
    let (tick, records) = (Tick(tick), &vec![tick as u8; length]);
    encode(&ServerMessage::Snapshot(Snapshot { sequence: 0, tick, receipt: None, own: None, records }))
}

fn arrival() -> Vec<u8> {
    let (body, controls, movement) = (Body::at(Default::default()), Controls::default(), Movement::CRISP);
    let place = AvatarReset {
        is_arrival: true,
        epoch: 0,
        id: EntityId(0),
        kind: 0,
        tick: Tick(0),
        ride: None,
        body,
        controls,
        movement,
    };
    encode(&ServerMessage::AvatarReset(place))
}

fn input(sequence: u16) -> ClientMessage {
    let controls = Controls { jumps: sequence as u8, ..Controls::default() };
    ClientMessage::Input(Input { epoch: 0, sequence, tick: Tick(0), snapshot_seen: 0, controls, view: View::default() })
}

fn frames(client: &mut ClientEnd) -> Vec<Vec<u8>> {
    std::iter::from_fn(|| client.poll_frame()).collect()
}

#[test]
fn two_lost_datagrams_are_made_good_by_the_third_and_chat_takes_the_stream() {
    let (mut server, mut client) = (ServerEnd::default(), ClientEnd::default());
    let chat = encode(&ServerMessage::Chat(ChatLine::Notice { text: "hello".into() }));
    for tick in 0..3 {
        server.send(&[snapshot(tick, 100), chat.clone()].concat());
    }
    client.receive_datagram(0.0, &server.datagrams[2]).unwrap();
    assert_eq!(frames(&mut client), [0, 1, 2].map(|tick| snapshot(tick, 100)));
    client.receive_stream(0.0, &server.stream).unwrap();
    assert_eq!(frames(&mut client), [(); 3].map(|()| chat.clone()));
}

#[test]
fn snapshots_of_any_size_come_once_and_in_order_through_any_loss() {
    for seed in 0..200 {
        let (mut random, mut server, mut client) =
            (Pcg32::seed_from_u64(seed), ServerEnd::default(), ClientEnd::default());
        let (loss, mut sent, mut received, mut late) = (random.random(), vec![arrival()], Vec::new(), Vec::new());
        server.send(&sent[0]);
        for tick in 0..200 {
            let now = f64::from(tick) / 20.0;
            if tick < 180 {
                sent.push(snapshot(tick, random.random_range(0..6000) >> random.random_range(0..8)));
                server.send(sent.last().unwrap());
            }
            late.extend(server.datagrams.drain(..).inspect(|it| assert!(it.len() <= MAX_DATAGRAM_BYTES)));
            for datagram in late.extract_if(.., |_| random.random()).collect::<Vec<_>>() {
                if !random.random_bool(loss) {
                    client.receive_datagram(now, &datagram).unwrap();
                }
            }
            let length = if tick < 190 { random.random_range(0..=server.stream.len()) } else { server.stream.len() };
            client.receive_stream(now, server.stream.drain(..length).as_slice()).unwrap();
            let report = client.poll_datagram(now).filter(|_| tick >= 180 || !random.random_bool(loss));
            if let Some(report) = report {
                _ = server.receive_datagram(&report).unwrap();
            }
            received.extend(frames(&mut client));
        }
        assert!(received == sent, "seed {seed}: {} of {}", received.len(), sent.len());
    }
}

#[test]
fn an_input_is_repeated_but_taken_once_and_never_in_the_next_map() {
    let (mut server, mut client) = (ServerEnd::default(), ClientEnd::default());
    let hear = |server: &mut ServerEnd| -> Vec<ClientMessage> {
        std::iter::from_fn(|| server.poll_frame().unwrap()).map(|frame| decode(&frame).unwrap()).collect()
    };
    server.receive_stream(&client.send(&ClientMessage::Ready(1)).unwrap());
    assert_eq!(hear(&mut server), [ClientMessage::Ready(1)]);
    assert_eq!([client.send(&input(u16::MAX)), client.send(&input(0))], [None, None]);
    let copies: Vec<_> = (0..100).filter_map(|tick| client.poll_datagram(f64::from(tick) / 60.0)).collect();
    assert_eq!(copies.len(), 3);
    for copy in &copies {
        _ = server.receive_datagram(copy).unwrap();
    }
    assert_eq!(hear(&mut server), [input(u16::MAX), input(0)]);

    server.receive_stream(&client.send(&ClientMessage::Ready(2)).unwrap());
    assert_eq!(hear(&mut server), [ClientMessage::Ready(2)]);
    assert_eq!(server.receive_datagram(&copies[0]), Ok(false));
}

/// Plays for three minutes at each loss in turn. Returns, for the last minute, the bytes sent over those of the snapshots,
/// and how many snapshots came more than three late.
fn repeats(snapshot_bytes: usize, losses: &[f64]) -> (f64, usize) {
    let (mut random, mut server, mut client) = (Pcg32::seed_from_u64(3), ServerEnd::default(), ClientEnd::default());
    let (mut bytes, mut late, mut received) = (0, 0, 0);
    let mut reports = std::collections::VecDeque::new();
    for (tick, loss) in (0..).zip(losses.iter().flat_map(|loss| [*loss; 3600])) {
        if tick % 3600 == 2400 {
            (bytes, late) = (0, 0);
        }
        let now = f64::from(tick) / 20.0;
        server.send(&snapshot(tick, snapshot_bytes));
        for datagram in server.datagrams.drain(..) {
            bytes += datagram.len();
            if !random.random_bool(loss) {
                client.receive_datagram(now, &datagram).unwrap();
            }
        }
        client.receive_stream(now, &std::mem::take(&mut server.stream)).unwrap();
        received += frames(&mut client).len();
        late += usize::from(received + 3 < tick as usize + 1);
        client.send(&input(tick as u16));
        // A report takes a round trip of 200 ms to have its effect.
        reports.push_back(client.poll_datagram(now));
        if reports.len() > 4
            && let Some(Some(report)) = reports.pop_front()
        {
            server.receive_datagram(&report).unwrap();
        }
    }
    ((bytes as f64 / 1200.0 / snapshot_bytes as f64).round(), late)
}

#[test]
fn snapshots_are_repeated_only_as_much_as_the_loss_calls_for() {
    assert_eq!(repeats(900, &[0.0]), (1.0, 0));
    assert_eq!(repeats(200, &[0.0]), (2.0, 0), "a second copy that needs no datagram of its own is always sent");
    assert_eq!(repeats(200, &[0.0, 0.05]), (4.0, 0));
    assert_eq!(repeats(900, &[0.05, 0.0]), (1.0, 0));
}

#[test]
fn voices_go_once_by_datagram_and_a_lost_one_holds_nothing_up() {
    let (mut server, mut client) = (ServerEnd::default(), ClientEnd::default());
    let spoken = ClientMessage::Voice(VoiceFrame { sequence: 7, is_for_party: true, opus: vec![1; MAX_VOICE_BYTES] });
    assert_eq!(client.send(&spoken), None);
    assert_eq!(server.receive_datagram(&client.poll_datagram(0.0).unwrap()), Ok(true));
    assert_eq!((server.poll_frame(), client.poll_datagram(1.0)), (Ok(Some(encode(&spoken))), None));

    let (channel, opus) = (VoiceChannel::Nearby, &[2; 60]);
    let heard = HeardVoice { account: 1, name: "Ann", entity: None, channel, sequence: 7, opus, loudness: 9 };
    let voices = encode(&ServerMessage::Voice(heard)).repeat(2);
    assert_eq!(voices.last(), Some(&9));
    for (tick, is_lost) in [(0, false), (1, true), (2, false)] {
        server.send(&[voices.clone(), snapshot(tick, 10)].concat());
        for datagram in server.datagrams.drain(..).skip(usize::from(is_lost)) {
            client.receive_datagram(0.0, &datagram).unwrap();
        }
        let both = [voices.clone(), snapshot(tick, 10)];
        assert_eq!(frames(&mut client), both[usize::from(is_lost)..]);
    }
    assert!(server.stream.is_empty());
}
