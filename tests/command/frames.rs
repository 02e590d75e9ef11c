//! Turntables, cameras, and the files that hold their frames.

use std::fs::File;
use std::io::BufReader;

use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, RgbImage, RgbaImage};

use crate::folder::{BALL, Folder};

/// Two balls on either side of the origin, so that the middle of the scene is there.
const PAIR: &str = "R 80 80\nA 0.3 255,255,255\nsp 2,0,0 2 255,40,0\nsp -2,0,0 2 0,90,255\n";
const LIT_FROM_ABOVE: &str = "L 0,9,0 0.7 255,255,255\nC 0,3,9 0,-1,-3 50\nbackground 20,24,40\n";

fn mean_error(a: &[u8], b: &[u8]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, &b)| f64::from(a.abs_diff(b))).sum::<f64>() / a.len() as f64
}

/// With the delay of each in hundredths of a second.
fn gif_frames(folder: &Folder, name: &str) -> Vec<(RgbaImage, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(File::open(folder.path(name)).unwrap()).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let picture =
        |frame: &gif::Frame| RgbaImage::from_raw(frame.width.into(), frame.height.into(), frame.buffer.to_vec());
    decoder.into_iter().map(Result::unwrap).map(|frame| (picture(&frame).unwrap(), frame.delay)).collect()
}

fn rgba(folder: &Folder, name: &str) -> RgbaImage {
    image::open(folder.path(name)).unwrap().into_rgba8()
}

#[test]
fn a_scene_turns_counter_clockwise_about_its_middle() {
    let folder = Folder::new();
    // The quarter turn, made by hand: +x goes to -z.
    let turned = PAIR.replace("sp 2,0,0", "sp 0,0,-2").replace("sp -2,0,0", "sp 0,0,2");
    for camera in ["C 0,3,9 0,-1,-3 50", "C 0,9,0 0,-1,0 50", "C 1,-9,0 0,1,0 50"] {
        folder.write("pair.rt", &format!("{PAIR}{camera}\nL 6,5,0 0.7 255,255,255\n"));
        folder.write("turned.rt", &format!("{turned}{camera}\nL 0,5,-6 0.7 255,255,255\n"));
        folder.run("pair.rt --turntable 4 --frames 1..2 -o turn-#.png", 0);
        assert!(folder.picture("turn-1.png") == folder.render("pair.rt"));
        let error = mean_error(&folder.picture("turn-2.png"), &folder.render("turned.rt"));
        assert!(error < 0.2, "{camera}: {error}");
    }
}

#[test]
fn every_format_numbers_the_same_frames() {
    let folder = Folder::new();
    folder.write("two.rt", &format!("{PAIR}{LIT_FROM_ABOVE}C 5,0,9 -1,0,-2 40\n"));
    let stills = [1, 2].map(|camera| folder.render(&format!("two.rt --camera {camera}")));
    for extension in ["png", "ppm", "bmp"] {
        folder.run(&format!("two.rt --camera all --turntable 3 -o all-#.{extension}"), 0);
        let frames: Vec<RgbImage> = (1..=6).map(|at| folder.picture(&format!("all-{at}.{extension}"))).collect();
        assert!(frames[0] == stills[0] && frames[3] == stills[1] && frames.windows(2).all(|two| two[0] != two[1]));
    }
}

#[test]
fn ranges_and_shards_pick_frames_and_keep_their_numbers() {
    let folder = Folder::new();
    folder.write("pair.rt", &format!("{PAIR}{LIT_FROM_ABOVE}"));
    folder.run("pair.rt --turntable 9 --frames 4..20 --shard 2/4 -o share-##.png", 0);
    folder.run("pair.rt --turntable 3 --shard 4/4 -o none-#.png", 0);
    assert_eq!(folder.names(), ["ball.rt", "pair.rt", "share-06.png", "share-07.png"]);
    assert!(folder.picture("share-07.png") == folder.render("pair.rt --turntable 9 --frames 7"));
}

#[test]
fn frames_that_cannot_be_written_are_bad_usage() {
    let folder = Folder::new();
    folder.write("two.rt", &format!("{BALL}C 0,0,9 0,0,-1 60\n"));
    for (args, says) in [
        ("ball.rt --turntable 2 -o out.png", "#"),
        ("two.rt --camera all --save", "#"),
        ("two.rt --camera all --turntable 60000 -o #.png", "100,000"),
        ("ball.rt --turntable 100001 -o #.png", "100,000"),
        ("ball.rt --turntable 4 --frames 5..6 -o #.png", "no frame 5"),
        ("ball.rt --frames 3..2 -o #.png", "10..20"),
        ("ball.rt --turntable 4", "--output"),
        ("bench two.rt --camera all", "give a number"),
    ] {
        let report = folder.run(args, 2);
        assert!(report.contains(says), "{report}");
    }
    assert_eq!(folder.names(), ["ball.rt", "two.rt"]);
}

#[test]
fn an_apng_holds_exactly_the_frames() {
    let folder = Folder::new();
    folder.write("pair.rt", &format!("{PAIR}{LIT_FROM_ABOVE}"));
    for flags in ["", "--background transparent"] {
        folder.run(&format!("pair.rt --turntable 5 {flags} -o #.png"), 0);
        folder.run(&format!("pair.rt --turntable 5 {flags} --frames 2..5 --fps 12.5 -o out.apng"), 0);
        let decoder = PngDecoder::new(BufReader::new(File::open(folder.path("out.apng")).unwrap())).unwrap();
        let frames = decoder.apng().unwrap().into_frames().collect_frames().unwrap();
        assert_eq!(frames.len(), 4);
        for (number, frame) in (2..).zip(frames) {
            assert_eq!(frame.delay().numer_denom_ms(), (80, 1));
            assert!(*frame.buffer() == rgba(&folder, &format!("{number}.png")), "frame {number} {flags}");
        }
    }
}

#[test]
fn a_gif_is_close_to_the_frames_and_keeps_time_and_the_background() {
    let folder = Folder::new();
    folder.write("pair.rt", &format!("{PAIR}{LIT_FROM_ABOVE}"));
    folder.run("pair.rt --turntable 6 -o #.png", 0);
    folder.run("pair.rt --turntable 6 --fps 30 -o out.gif", 0);
    let frames = gif_frames(&folder, "out.gif");
    assert_eq!((frames.len(), frames.iter().map(|(_, delay)| delay).sum()), (6, 20));
    for (number, (frame, _)) in (1..).zip(frames) {
        let error = mean_error(&frame, &rgba(&folder, &format!("{number}.png")));
        assert!(error < 0.4 && frame[(0, 0)].0 == [20, 24, 40, 255], "frame {number}: {error}");
    }
    folder.run("pair.rt --turntable 2 --background transparent -o out.gif", 0);
    let (last, _) = gif_frames(&folder, "out.gif").remove(1);
    assert_eq!((last[(0, 0)][3], last[(22, 40)][3]), (0, 255));
}

#[test]
fn a_gif_takes_new_colours_when_a_frame_brings_them() {
    let folder = Folder::new();
    folder.write("back.rt", &format!("{BALL}sp 0,0,10 2 0,255,0\nC 0,0,5 0,0,1 60\n"));
    folder.run("back.rt --camera all -o out.gif", 0);
    folder.run("back.rt --camera 2 -o back.png", 0);
    assert!(mean_error(&gif_frames(&folder, "out.gif")[1].0, &rgba(&folder, "back.png")) < 0.2);
}

#[test]
fn a_model_has_a_frame_for_each_step_and_a_script_for_each_display() {
    let folder = Folder::new();
    folder.write("fin.obj", "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\n");
    folder.write(
        "lab.in",
        "40 30\nobserver 0 0 5 0 0 0 0 1 9 30\nbackground 1 0 0\ndisplay\nbackground 0 0 1\ndisplay\n",
    );
    folder.run("fin.obj --size 40x30 --turntable 4 -o fin.gif", 0);
    let turn = gif_frames(&folder, "fin.gif");
    assert!(turn.len() == 4 && turn.windows(2).all(|two| two[0] != two[1]));
    assert!(folder.run("lab.in -o lab.png", 2).contains("2 frames"));
    folder.run("lab.in -o lab.gif", 0);
    let corners: Vec<_> = gif_frames(&folder, "lab.gif").iter().map(|(frame, _)| frame[(0, 0)].0).collect();
    assert_eq!(corners, [[255, 0, 0, 255], [0, 0, 255, 255]]);
}
