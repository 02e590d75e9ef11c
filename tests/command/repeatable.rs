//! The same pixels, whatever the machine.

use crate::folder::{Folder, stderr_of};

/// The levels that this kind of processor may have. One that it lacks stands for the next below.
const LEVELS: &[&str] =
    if cfg!(target_arch = "x86_64") { &["avx512", "avx2", "portable"] } else { &["neon", "portable"] };

const WEDGE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

const PLAIN: &str = "\
A 0.2 255,240,230
C 0.3,3,8 0,-0.25,-1 60
L -5,8,6 0.7
L 6,4,3 0.3 150,180,255
background 90,130,220 240,240,240
pl 0,0,0 0,1,0 200,200,190
sp -2.6,1,0 2 220,60,50
cy 0,1,-1 0.3,1,0.5 1.3 1.8 60,180,90
co 2.6,2.2,0 0,-1,0.1 1.8 2 240,200,60
sq -1,2.4,-3 0.2,0.3,1 2.5 80,90,220
tr 0.5,0.1,2 2,0.1,2.2 1.2,1.3,1.6 220,120,220
obj wedge.obj -1.3,0,2 0,30,0 1.2
";

const MATERIALS: &str = "\
A 0.1 255,255,255
C 0.3,3,8 0,-0.25,-1 60 aperture=0.2
L -5,8,6 0.6 255,255,255 radius=1
background 90,130,220 240,240,240
pl 0,0,0 0,1,0 200,200,190 checker=40,40,40 reflect=0.2
sp -2.6,1,0 2 240,255,240 material=glass
cy 0,1,-1 0.3,1,0.5 1.3 1.8 240,200,120 material=metal fuzz=0.2
co 2.6,2.2,0 0,-1,0.1 1.8 2 255,255,255 texture=ball.png bump=ball.png
sq -1,2.4,-3 0.2,0.3,1 2.5 255,230,200 emit=3
";

/// The picture has several tiles, and partial ones.
#[track_caller]
fn assert_repeatable(scene: &str, flags: &str) {
    let folder = Folder::new();
    folder.run("ball.rt -o ball.png", 0);
    folder.write("wedge.obj", WEDGE);
    folder.write("scene.rt", scene);
    let args = format!("scene.rt --size 137x75 {flags}");
    let expected = folder.render(&format!("{args} --threads 1"));
    assert!(folder.render(&format!("{args} --threads 5")) == expected, "{flags} on 5 threads");
    for level in LEVELS {
        stderr_of(folder.command(&format!("{args} --threads 2 -o out.ppm")).env("TESSRAY_SIMD", level), 0);
        assert!(folder.picture("out.ppm") == expected, "{flags} with {level}");
    }
}

#[test]
fn phong_pictures_are_the_same_on_any_level_and_thread_count() {
    for flags in ["--mode hybrid", "--mode trace", "--mode raster", "--samples 3 --specular blinn --falloff"] {
        assert_repeatable(PLAIN, flags);
    }
}

#[test]
fn views_are_the_same_on_any_level_and_thread_count() {
    for view in ["normals", "depth", "ids", "wireframe", "wireframe-all", "outline"] {
        assert_repeatable(PLAIN, &format!("--view {view}"));
    }
}

#[test]
fn materials_are_the_same_on_any_level_and_thread_count() {
    for mode in ["hybrid", "trace", "raster", "path"] {
        assert_repeatable(MATERIALS, &format!("--mode {mode} --samples 3"));
    }
}

#[test]
fn physical_pictures_are_the_same_on_any_level_and_thread_count() {
    for flags in ["--environment studio --samples 1", "--materials pbr --mode path --samples 2 --denoise"] {
        assert_repeatable(MATERIALS, flags);
    }
    assert_repeatable(PLAIN, "--environment studio --occlusion --tone neutral");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn sse4_draws_nearly_the_same_and_its_regions_join_only_each_other() {
    let folder = Folder::new();
    folder.write("wedge.obj", WEDGE);
    folder.write("scene.rt", PLAIN);
    let unfused = |args: &str| {
        stderr_of(folder.command(&format!("scene.rt --size 137x75 {args}")).env("TESSRAY_SIMD", "sse4"), 0)
    };
    unfused("-o whole.png");
    let (found, expected) = (folder.picture("whole.png"), folder.render("scene.rt --size 137x75"));
    assert!(found.iter().zip(expected.iter()).filter(|(a, b)| a.abs_diff(**b) > 1).count() < 30);

    unfused("--shard 1/2 -o 1.png");
    unfused("--shard 2/2 -o 2.png");
    assert!(folder.render("merge 1.png 2.png") == found);
    folder.run("scene.rt --size 137x75 --shard 2/2 -o fused.png", 0);
    assert!(folder.run("merge 1.png fused.png -o out.png", 1).contains("TESSRAY_SIMD=sse4"));
}
