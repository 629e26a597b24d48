# The published data sets. docs/datasets.md gives their credits.
#
#   url        an archive, or the folder above `files`
#   files      for a set that is served a file at a time: the address of each, below `url`
#   sha256     of the archive at `url`, where one is known
#   archives   file names that may stand between a folder or an archive and the images
#   folders    each folder of images with its size; case is ignored
#   reference  makes the set a catalogue: this folder holds the works, the others photos of them

caltech101:
  url: https://data.caltech.edu/records/mzrjq-6wc02/files/caltech-101.zip?download=1
  sha256: 331234750fc7f77520e50d9565e8b6907b03565e30320da1401130db08c61f91
  archives: [101_ObjectCategories.tar.gz, caltech-101.zip]
  folders: {
    BACKGROUND_Google: 467, Faces: 435, Faces_easy: 435, Leopards: 200, Motorbikes: 798,
    accordion: 55, airplanes: 800, anchor: 42, ant: 42, barrel: 47, bass: 54, beaver: 46,
    binocular: 33, bonsai: 128, brain: 98, brontosaurus: 43, buddha: 85, butterfly: 91,
    camera: 50, cannon: 43, car_side: 123, ceiling_fan: 47, cellphone: 59, chair: 62,
    chandelier: 107, cougar_body: 47, cougar_face: 69, crab: 73, crayfish: 70, crocodile: 50,
    crocodile_head: 51, cup: 57, dalmatian: 67, dollar_bill: 52, dolphin: 65, dragonfly: 68,
    electric_guitar: 75, elephant: 64, emu: 53, euphonium: 64, ewer: 85, ferry: 67, flamingo: 67,
    flamingo_head: 45, garfield: 34, gerenuk: 34, gramophone: 51, grand_piano: 99, hawksbill: 100,
    headphone: 42, hedgehog: 54, helicopter: 88, ibis: 80, inline_skate: 31, joshua_tree: 64,
    kangaroo: 86, ketch: 114, lamp: 61, laptop: 81, llama: 78, lobster: 41, lotus: 66,
    mandolin: 43, mayfly: 40, menorah: 87, metronome: 32, minaret: 76, nautilus: 55, octopus: 35,
    okapi: 39, pagoda: 47, panda: 38, pigeon: 45, pizza: 53, platypus: 34, pyramid: 57,
    revolver: 82, rhino: 59, rooster: 49, saxophone: 40, schooner: 63, scissors: 39, scorpion: 84,
    sea_horse: 57, snoopy: 35, soccer_ball: 64, stapler: 45, starfish: 86, stegosaurus: 59,
    stop_sign: 64, strawberry: 35, sunflower: 85, tick: 49, trilobite: 86, umbrella: 75,
    watch: 239, water_lilly: 37, wheelchair: 59, wild_cat: 34, windsor_chair: 56, wrench: 39,
    yin_yang: 60
  }

uiuc_sports:
  url: http://vision.stanford.edu/lijiali/event_dataset/event_dataset.rar
  archives: [event_dataset.rar]
  folders: {
    RockClimbing: 194, badminton: 200, bocce: 137, croquet: 236, polo: 182, rowing: 250,
    sailing: 190, snowboarding: 190
  }

museum_paintings:
  url: https://web.cs.wpi.edu/~claypool/mmsys-dataset/2011/stanford/mvs_images/
  files: museum_paintings/{folder}/{number:03d}.jpg
  folders: {Reference: 91, Canon: 91, Droid: 91, E63: 91, Palm: 91}
  reference: Reference
