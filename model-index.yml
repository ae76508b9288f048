Format Version: 1
Collections:
- Name: mmtennis
Models:
- Name: tennis
  In Collection: mmtennis
  Metadata:
    Parameters: 296210
    Input: any number of frames of 14 joints in 3D
    Labels:
    - forehand
    - backhand
    - forehand_volley
    - backhand_volley
    - serve
    - smash
    - backhand/slice
    - no_stroke
    Training Data: Tennis-MoCap, by Pulgarin-Giraldo, Alvarez-Meza, Melo-Betancourt, Ramos-Bermudez and
      Castellanos-Dominguez (LNCS 10125, 2017), CC BY-SA 3.0. THETIS, by Gourgari et al. (CVPR Workshops
      2013), as the joint files of github.com/WanneWisse/Tennis-Action-Recognition, which state no licence.
      UTD-MHAD, by Chen, Jafari and Kehtarnavaz (ICIP 2015), which states no licence. Court clips labelled
      by the author of github.com/Nelijahk/3DCNN-Tennis-Action-Recognition (doi 10.1155/mse/1483523),
      which are web footage and state no licence. Pickleball rallies marked by the authors of github.com/Blaker-Space/Tennis-Model,
      which state no licence. MoveNet keypoints labelled by the author of github.com/antoinekeller/tennis_shot_recognition,
      which state no licence. Penn Action, by Zhang, Zhu and Derpanis (ICCV 2013), which states no licence.
    Licence: CC BY-SA 3.0, following Tennis-MoCap. Several sources above state no licence, so check that
      your use is allowed
  Results:
  - Task: Skeleton-based Action Recognition
    Dataset: court_clips + movenet + penn_action + pickleball + tennis_mocap + thetis + utd_mhad
    Protocol: court_clips + movenet + penn_action + pickleball + tennis_mocap + thetis + utd_mhad, cross-validated
      in 5 splits
    Metrics:
      Top 1 Accuracy per stroke: 85.9
      Top 1 Accuracy per recording: 88.1
  Config: zoo/tennis/config.py
  Weights: zoo/tennis/weights.safetensors
  README: zoo/tennis/README.md
  Graph: zoo/tennis/graph.onnx
  SHA256:
    Config: c9e6b4a6651e354d15af182b203a6db1451551efd9fa5a8c3f9ece77d5a04d12
    Weights: d9ab3cc160e2bda8ef3048316ec010e011a14d66778c18c62be64ed023387db7
    README: 06839d49538d4d89b15b390e30e10f594ba2c6772ed02977d201266cbaaf4747
    Graph: 1699563ef43c2d129f574e2605f0ab8412e5691be93d1adceaff736474334918
- Name: tennis_2d
  In Collection: mmtennis
  Metadata:
    Parameters: 296210
    Input: any number of frames of 14 joints in 2D
    Labels:
    - forehand
    - backhand
    - forehand_volley
    - backhand_volley
    - serve
    - smash
    - backhand/slice
    - no_stroke
    Training Data: Tennis-MoCap, by Pulgarin-Giraldo, Alvarez-Meza, Melo-Betancourt, Ramos-Bermudez and
      Castellanos-Dominguez (LNCS 10125, 2017), CC BY-SA 3.0. THETIS, by Gourgari et al. (CVPR Workshops
      2013), as the joint files of github.com/WanneWisse/Tennis-Action-Recognition, which state no licence.
      UTD-MHAD, by Chen, Jafari and Kehtarnavaz (ICIP 2015), which states no licence. Court clips labelled
      by the author of github.com/Nelijahk/3DCNN-Tennis-Action-Recognition (doi 10.1155/mse/1483523),
      which are web footage and state no licence. Pickleball rallies marked by the authors of github.com/Blaker-Space/Tennis-Model,
      which state no licence. MoveNet keypoints labelled by the author of github.com/antoinekeller/tennis_shot_recognition,
      which state no licence. Penn Action, by Zhang, Zhu and Derpanis (ICCV 2013), which states no licence.
    Licence: CC BY-SA 3.0, following Tennis-MoCap. Several sources above state no licence, so check that
      your use is allowed
  Results:
  - Task: Skeleton-based Action Recognition
    Dataset: court_clips + movenet + penn_action + pickleball + tennis_mocap + thetis + utd_mhad
    Protocol: court_clips + movenet + penn_action + pickleball + tennis_mocap + thetis + utd_mhad, cross-validated
      in 5 splits
    Metrics:
      Top 1 Accuracy per stroke: 83.7
      Top 1 Accuracy per recording: 89.3
  Config: zoo/tennis_2d/config.py
  Weights: zoo/tennis_2d/weights.safetensors
  README: zoo/tennis_2d/README.md
  Graph: zoo/tennis_2d/graph.onnx
  SHA256:
    Config: 5b90ea0bb6fe3a1fbbb1cd03570592241bb9ea481988f0a07d85b9622de56627
    Weights: f23ff47dd4f998dfa284a56d7777ddc67f41ddb6e989e66710fd0685033cf5c3
    README: f86539bf0befdad7e505d7ea150a5962749f4d61028cf666b8ac1727e28b65c9
    Graph: c80aa5c166973e4bb182fd704a2468db17999160746e8af307e1a3ba387dc704
- Name: ffgcan_tennis_mocap
  In Collection: mmtennis
  Metadata:
    Parameters: 1277233
    Input: 16 frames of 15 joints in 3D
    Labels:
    - forehand
    - backhand
    - forehand_volley
    - backhand_volley
    Training Data: Tennis-MoCap, by Pulgarin-Giraldo, Alvarez-Meza, Melo-Betancourt, Ramos-Bermudez and
      Castellanos-Dominguez (LNCS 10125, 2017), CC BY-SA 3.0.
    Licence: CC BY-SA 3.0, following Tennis-MoCap
  Results:
  - Task: Skeleton-based Action Recognition
    Dataset: tennis_mocap
    Protocol: tennis_mocap, 2 held-out players
    Metrics:
      Top 1 Accuracy per stroke: 100.0
      Top 1 Accuracy per recording: 100.0
  Config: zoo/ffgcan_tennis_mocap/config.py
  Weights: zoo/ffgcan_tennis_mocap/weights.safetensors
  README: zoo/ffgcan_tennis_mocap/README.md
  SHA256:
    Config: e3e6bb7f83cd56e5d895fc61850d0267876b07e2f979ee2b1392568934b42039
    Weights: ee5db7f1a95c15e502a3416809d0a70ec0067e3d8000a05631386b674cec18a7
    README: da3035dce08550c8835f3bec70df1cbcd1102f39dd60bd276aa652330b2de2bb
- Name: ffgcan_thetis
  In Collection: mmtennis
  Metadata:
    Parameters: 1277233
    Input: 16 frames of 15 joints in 3D
    Labels:
    - forehand
    - backhand
    - forehand_volley
    - backhand_volley
    Training Data: THETIS, by Gourgari et al. (CVPR Workshops 2013), as the joint files of github.com/WanneWisse/Tennis-Action-Recognition,
      which state no licence.
    Licence: Apache-2.0. The THETIS joint files state no licence, so check that your use is allowed
  Results:
  - Task: Skeleton-based Action Recognition
    Dataset: thetis
    Protocol: thetis, 9 held-out players
    Metrics:
      Top 1 Accuracy per stroke: 80.6
      Top 1 Accuracy per recording: 86.2
  Config: zoo/ffgcan_thetis/config.py
  Weights: zoo/ffgcan_thetis/weights.safetensors
  README: zoo/ffgcan_thetis/README.md
  SHA256:
    Config: 28b50ab7d6acd995c5e70ce208c006baf2d91527e76f662e53d536cb1ab210f9
    Weights: b2790b4cf34b44cec9ec81d2b381568156647f43e956c5bfd8f6aa180765ead1
    README: dd9a79600e2e49a084eac788f854e200c77f9dd87200388ac51fb1664b6299c6
- Name: stgcn_s_tetam_thetis12
  In Collection: mmtennis
  Metadata:
    Parameters: 416166
    Input: 32 frames of 15 joints in 3D
    Labels:
    - forehand_flat
    - forehand_open_stance
    - forehand_slice
    - backhand_one_hand
    - backhand_two_hands
    - backhand_slice
    - forehand_volley
    - backhand_volley
    - serve_flat
    - serve_kick
    - serve_slice
    - smash
    Training Data: THETIS, by Gourgari et al. (CVPR Workshops 2013), as the joint files of github.com/WanneWisse/Tennis-Action-Recognition,
      which state no licence.
    Licence: Apache-2.0. The THETIS joint files state no licence, so check that your use is allowed
  Results:
  - Task: Skeleton-based Action Recognition
    Dataset: thetis
    Protocol: thetis, 8 held-out players
    Metrics:
      Top 1 Accuracy per stroke: 56.6
      Top 1 Accuracy per recording: 60.0
  Config: zoo/stgcn_s_tetam_thetis12/config.py
  Weights: zoo/stgcn_s_tetam_thetis12/weights.safetensors
  README: zoo/stgcn_s_tetam_thetis12/README.md
  Graph: zoo/stgcn_s_tetam_thetis12/graph.onnx
  SHA256:
    Config: 8fa42ec98b47fa50eb47632843d0811ef08dec0c9a18f414b08f4c2f21b25774
    Weights: 65724c74702ed2f1a148cc94a460a002049c2518b8f6b8591672437da95c600e
    README: ed3c1fb34f14f95e67b9af2f92f876703f9697b5985d683c1559068814ff3ff1
    Graph: 345a5c0ff90ca4a6628ac623d8a87020608e2b4831d8d8500ea5b44cc73285c8
- Name: skating
  In Collection: mmtennis
  Metadata:
    Parameters: 175791
    Input: any number of frames of 14 joints in 3D
    Labels:
    - axel
    - flip
    - loop
    - lutz
    - salchow
    - toe_loop
    - no_jump
    Training Data: FS-Jump3D, by Tanaka, Suzuki and Fujii (MMSports 2024), CC BY-NC-SA 4.0. UTD-MHAD,
      by Chen, Jafari and Kehtarnavaz (ICIP 2015), which states no licence.
    Licence: 'CC BY-NC-SA 4.0, following FS-Jump3D: **non-commercial** use only'
  Results:
  - Task: Skeleton-based Action Recognition
    Dataset: fs_jump3d
    Protocol: fs_jump3d, cross-validated in 4 splits
    Metrics:
      Top 1 Accuracy per stroke: 97.1
      Top 1 Accuracy per recording: 97.1
  Config: zoo/skating/config.py
  Weights: zoo/skating/weights.safetensors
  README: zoo/skating/README.md
  Graph: zoo/skating/graph.onnx
  SHA256:
    Config: 27696181426efee0e371df161b5de2d9a7b0600315336d23ebcbd559b16a1d2b
    Weights: e8a17e8cd4b3900f123817395a6132e1a36d49065dc2b278093cad02c7288fef
    README: 26832f378288362cec3d0ea503801f71a618c83f51245f954aa4b64e492cf7fe
    Graph: ba112a3efed22c6faba5949d14a3f814b0db8fd8a28a8b5ddee81fdf376811a6
- Name: skating_2d
  In Collection: mmtennis
  Metadata:
    Parameters: 175791
    Input: any number of frames of 14 joints in 2D
    Labels:
    - axel
    - flip
    - loop
    - lutz
    - salchow
    - toe_loop
    - no_jump
    Training Data: FS-Jump3D, by Tanaka, Suzuki and Fujii (MMSports 2024), CC BY-NC-SA 4.0. UTD-MHAD,
      by Chen, Jafari and Kehtarnavaz (ICIP 2015), which states no licence.
    Licence: 'CC BY-NC-SA 4.0, following FS-Jump3D: **non-commercial** use only'
  Results:
  - Task: Skeleton-based Action Recognition
    Dataset: fs_jump3d
    Protocol: fs_jump3d, cross-validated in 4 splits
    Metrics:
      Top 1 Accuracy per stroke: 99.2
      Top 1 Accuracy per recording: 99.2
  Config: zoo/skating_2d/config.py
  Weights: zoo/skating_2d/weights.safetensors
  README: zoo/skating_2d/README.md
  Graph: zoo/skating_2d/graph.onnx
  SHA256:
    Config: bdf8c06b19595719b3ef5e7ece3a02064ee78c42684be47c0855eeb308d4b3b1
    Weights: bb0b3f53fef6a1bb45f2e9533a796b135b31442d0e2f10be6b8230cbd08eb9af
    README: 90ce788a671eb2ecd7ba8a1a57d1fff65f8e8d28c1c600dba6d1383e938f3586
    Graph: c519bb01d03a7fd1acd00b63e5927835b6c8ac59b7f96424e049aceeef8e1062
- Name: skating_tetam
  In Collection: mmtennis
  Metadata:
    Parameters: 36451
    Input: 24 frames of 14 joints in 3D
    Labels:
    - axel
    - flip
    - loop
    - lutz
    - salchow
    - toe_loop
    Training Data: FS-Jump3D, by Tanaka, Suzuki and Fujii (MMSports 2024), CC BY-NC-SA 4.0.
    Licence: 'CC BY-NC-SA 4.0, following FS-Jump3D: **non-commercial** use only'
  Results:
  - Task: Skeleton-based Action Recognition
    Dataset: fs_jump3d
    Protocol: fs_jump3d, cross-validated in 4 splits with 3 seeds
    Metrics:
      Top 1 Accuracy per stroke: 98.5
      Top 1 Accuracy per recording: 98.5
  Config: zoo/skating_tetam/config.py
  Weights: zoo/skating_tetam/weights.safetensors
  README: zoo/skating_tetam/README.md
  Graph: zoo/skating_tetam/graph.onnx
  SHA256:
    Config: 033667faae42ab18ba5897cbdbaeb8e1423f3a3baa277284d33b244cc2c9d443
    Weights: fea34d9810fbce419b551ae1251126bcff4387229cf222c67e68be8ab0ae765c
    README: 84fc3ea8f5a6cb7f3ec797387087bf0d01d865fe88f082f60c4ad1760281498a
    Graph: 604952681782953235075a2086b2bec32c56d597cab5eb3249ff6252e889d499
