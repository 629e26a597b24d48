# Every published figure that siftlab shows, as the two papers report it.

# "A Fast Sparse Coding Method for Image Classification", by the config's `source`.
# A row holds percentages for each of `train_per_class`; `methods` names its counterpart here.
fscspm:
  methods:
    SPM: spm
    ScSPM: scspm
    LLC: llc
    Local Soft Assignment: soft_assignment
    FScSPM: fscspm
  sources:
    caltech101:
      title: Caltech-101
      train_per_class: [15, 30]
      test_per_class: null
      repeats: 10
      tables:
        2:
          subject: spatial-pyramid methods
          rows:
            SPM: [56.4, 66.4]
            ScSPM: [67.0, 73.2]
            LLC: [65.4, 73.4]
            Local Pooling: [null, 77.3]
            GLP: [70.3, 82.7]
            DASDLp: [null, 75.5]
            N3SC encoder: [67.5, 73.9]
            FScSPM: [76.3, 84.8]
        3:
          subject: other methods
          rows:
            HVFC-HSF: [70.7, 78.7]
            CLGC (RGB-RGB): [null, 72.6]
            CSAE: [64.0, 71.4]
            Hybrid-CNN: [null, 84.8]
            FScSPM: [76.3, 84.8]
    uiuc_sports:
      title: UIUC-Sports
      train_per_class: [70]
      test_per_class: 60
      repeats: 10
      tables:
        4:
          subject: spatial-pyramid methods
          rows:
            LScSPM: [85.3]
            MR-BoF: [85.1]
            HILLC+SPM: [85.0]
            SNDL: [85.2]
            FScSPM: [86.7]
        5:
          subject: other methods
          rows:
            Local Soft Assignment: [82.3]
            LLKc: [86.4]
            N3SC encoder: [85.5]
            CLGC (RGB-RGB): [86.4]
            MUSIC: [81.8]
            OB2014: [82.3]
            Hybrid-CNN: [94.2]
            TPN-FS: [95.2]
            DeepSCNet: [87.1]
            FScSPM: [86.7]

# The KGEARSRG paper. No copy of its images is known, so no `source` leads here.
# A problem holds the target images of its class and of the rest, and each classifier's AGF.
kgearsrg:
  classifiers: [AKS, C4.5, RIPPER, L2-L SVM, L2 RLR, RDR]
  sets:
  - title: its Rembrandt photos
    tables: [1, 3]
    problems:
      Artemisia: {images: [3, 97], agf: [0.9414, 0.5614, 0.8234, 0.6500, 0.5456, 0.8987]}
      Bathsheba: {images: [3, 97], agf: [0.9356, 0.8256, 0.6600, 0.8356, 0.8078, 0.7245]}
      Danae: {images: [12, 88], agf: [0.9678, 0.8462, 0.8651, 0.4909, 0.6123, 0.7654]}
      Doctor_Nicolaes: {images: [3, 97], agf: [0.9746, 0.8083, 0.6600, 0.4790, 0.4104, 0.6693]}
      HollyFamilly: {images: [2, 98], agf: [0.9654, 0.7129, 0.9861, 0.8456, 0.4432, 0.6134]}
      PortraitOfMariaTrip: {images: [3, 97], agf: [0.9342, 0.5714, 0.9525, 0.8434, 0.9525, 0.5554]}
      PortraitOfSaskia: {images: [1, 99], agf: [0.9567, 0.6151, 0.7423, 0.5357, 0.4799, 0.6151]}
      RembrandtXXPortrai: {images: [2, 98], agf: [0.8345, 0.4123, 0.3563, 0.7431, 0.5124, 0.7124]}
      SaskiaAsFlora: {images: [3, 97], agf: [0.9435, 0.9456, 0.9456, 0.8345, 0.6600, 0.6600]}
      SelfportraitAsStPaul: {images: [8, 92], agf: [0.8456, 0.4839, 0.5345, 0.4123, 0.4009, 0.5456]}
      TheJewishBride: {images: [4, 96], agf: [0.9457, 0.9167, 0.9088, 0.9220, 0.8666, 0.9132]}
      TheNightWatch: {images: [9, 91], agf: [0.6028, 0.5875, 0.5239, 0.4124, 0.4934, 0.5234]}
      TheProphetJeremiah: {images: [7, 93], agf: [0.8847, 0.7357, 0.6836, 0.7436, 0.7013, 0.5712]}
      TheReturnOfTheProdigalSon: {images: [9, 91], agf: [0.9376, 0.9376, 0.8562, 0.8945, 0.8722, 0.8320]}
      TheSyndicsoftheClothmakersGuild: {images: [5, 95], agf: [0.9765, 0.8630, 0.8897, 0.8225, 0.7440, 0.8630]}
      Other: {images: [26, 74], agf: [0.7142, 0.5833, 0.3893, 0.4323, 0.5455, 0.5111]}
  - title: its Cantor Arts Center photos
    tables: [2, 4]
    problems:
      Class 4: {images: [1, 9], agf: [0.9822, 0.6967, 0.5122, 0.4232, 0.4322, 0.6121]}
      Class 7: {images: [1, 9], agf: [0.9143, 0.5132, 0.4323, 0.4121, 0.4212, 0.5323]}
      Class 8: {images: [1, 9], agf: [0.9641, 0.4121, 0.4211, 0.4213, 0.3221, 0.4323]}
      Class 13: {images: [1, 9], agf: [0.9454, 0.4332, 0.1888, 0.4583, 0.3810, 0.3810]}
      Class 15: {images: [1, 9], agf: [0.9554, 0.3810, 0.2575, 0.5595, 0.3162, 0.6967]}
      Class 19: {images: [1, 9], agf: [0.9624, 0.3001, 0.1888, 0.1312, 0.3456, 0.3121]}
      Class 21: {images: [1, 9], agf: [0.9344, 0.3810, 0.5566, 0.4122, 0.4455, 0.2234]}
      Class 27: {images: [1, 9], agf: [0.9225, 0.4333, 0.1112, 0.2575, 0.1888, 0.1888]}
      Class 30: {images: [1, 9], agf: [0.9443, 0.6322, 0.1888, 0.1888, 0.6122, 0.6641]}
      Class 33: {images: [1, 9], agf: [0.9653, 0.1897, 0.5234, 0.6956, 0.1888, 0.1121]}
