use glam::{IVec3, Vec2};
use holm_protocol::*;
use holm_sim::{Angle, Controls, Terrain};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

fn any_key(random: &mut Pcg32) -> Key {
    let [aim, tilt, drive] = [(); 3].map(|()| [random.random_range(-1..1), random.random_range(-1..1)]);
    let mut vector = || IVec3::from_array([(); 3].map(|()| random.random::<i32>() >> random.random_range(0..32)));
    Key {
        position: vector(),
        velocity: vector(),
        tick: Tick(random.random()),
        pose: Pose { yaw: random.random_range(-1..1), aim, tilt, drive },
        stance: [Stance::Terrain, Stance::Ground, Stance::Air][random.random_range(0..3)],
        range: Range::ALL[random.random_range(0..3)],
        warps: random.random_range(0..16),
    }
}

#[test]
fn any_chain_of_records_reads_back_exactly() {
    for seed in 0..500 {
        let mut random = Pcg32::seed_from_u64(seed);
        let (mut bytes, mut written, mut place) = (Vec::new(), Vec::new(), 0);
        let mut writer = RecordWriter::new(&mut bytes);
        for _ in 0..20 {
            place += random.random_range(0..200);
            let (base, key) = (any_key(&mut random), any_key(&mut random));
            match random.random() {
                true => key.write(&base, 60, writer.begin(place, RecordKind::Delta)),
                false => key.write(&Key::ZERO, 60, writer.begin(place, RecordKind::Absolute)),
            }
            written.push((place, base, key));
        }
        let mut reader = RecordReader::new(&bytes, 60);
        for (place, base, key) in written {
            assert_eq!(reader.read(|_| Some(base)), Ok(Some((place, Record::Key(key)))), "seed {seed}");
        }
        assert_eq!(reader.read(|_| None), Ok(None));
    }
}

#[test]
fn a_key_that_keeps_its_course_and_turns_takes_three_bytes() {
    let base = Key { tick: Tick(u32::MAX), position: IVec3::splat(9000), velocity: IVec3::X * 320, ..Key::ZERO };
    let mut bytes = Vec::new();
    Key { tick: Tick(29), position: base.position + IVec3::X * 160, pose: Pose { yaw: 7, ..Pose::ZERO }, ..base }
        .write(&base, 60, &mut bytes);
    assert_eq!(bytes, [0b1000, 30, 7]);
}

#[test]
fn an_input_reads_back_and_no_part_of_one_does() {
    let controls = Controls { forward: -128, yaw: Angle(40_000), jumps: 255, ..Controls::default() };
    let (tick, view) = (Tick(u32::MAX), View::default());
    let message = ClientMessage::Input(Input { epoch: 1, sequence: 65_535, tick, snapshot_seen: 9, controls, view });
    let bytes = encode(&message);
    assert_eq!(decode(&bytes), Ok(message));
    assert!((0..bytes.len()).all(|length| decode::<ClientMessage>(&bytes[..length]).is_err()));
    assert!(decode::<ClientMessage>(&[&bytes[..], &[0]].concat()).is_err());
}

#[test]
fn noise_is_refused_or_read_as_something_that_round_trips() {
    let mut accepted = 0;
    for seed in 0..20_000 {
        let mut random = Pcg32::seed_from_u64(seed);
        let length = random.random_range(0..40);
        let bytes: Vec<u8> = (0..length).map(|_| random.random::<u8>() >> random.random_range(0..8)).collect();
        if let Ok(message) = decode::<ClientMessage>(&bytes) {
            assert_eq!(decode(&encode(&message)), Ok(message), "seed {seed}");
            accepted += 1;
        }
        assert!(decode_each::<ServerMessage>(&bytes).count() <= bytes.len());
        let mut reader = RecordReader::new(&bytes, 60);
        let records = std::iter::from_fn(|| reader.read(|_| Some(any_key(&mut random))).ok().flatten());
        assert!(records.count() <= bytes.len());
    }
    assert!(accepted > 20, "the noise should sometimes be a message");
}

#[test]
fn any_terrain_survives_its_packing() {
    for seed in 0..100 {
        let mut random = Pcg32::seed_from_u64(seed);
        let (columns, rows) = (random.random_range(2..20), random.random_range(2..20));
        let levels: Vec<u16> = (0..columns * rows).map(|_| random.random()).collect();
        let packed = encode(&TerrainData::new(columns, Vec2::ONE, [0.0, 9.0], &levels));
        let unpacked = decode::<TerrainData>(&packed).unwrap().terrain().ok();
        assert_eq!(unpacked, Terrain::new(columns as usize, Vec2::ONE, [0.0, 9.0], levels), "seed {seed}");
    }
}
