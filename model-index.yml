Format Version: 1
Collections:
- Name: mmtennis
Models:
- Name: tennis
  In Collection: mmtennis
  Metadata:
    Parameters: 315420
    Input: 16 frames of 15 joints in 3D
    Labels:
    - forehand
    - backhand
    - forehand_volley
    - backhand_volley
    - serve
    - smash
    - no_stroke
    Training Data: Tennis-MoCap, by Pulgarin-Giraldo, Alvarez-Meza, Melo-Betancourt, Ramos-Bermudez and
      Castellanos-Dominguez (LNCS 10125, 2017), CC BY-SA 3.0. THETIS, by Gourgari et al. (CVPR Workshops
      2013), as the joint files of github.com/WanneWisse/Tennis-Action-Recognition, which state no licence.
    Licence: CC BY-SA 3.0, following Tennis-MoCap. The THETIS joint files state none
  Results:
  - Task: Skeleton-based Action Recognition
    Dataset: tennis_mocap + thetis
    Protocol: tennis_mocap + thetis, cross-validated in 4 splits
    Metrics:
      Top 1 Accuracy per stroke: 85.2
      Top 1 Accuracy per recording: 87.6
  Config: zoo/tennis/config.py
  Weights: zoo/tennis/weights.safetensors
  README: zoo/tennis/README.md
  Graph: zoo/tennis/graph.onnx
  SHA256:
    Config: e2b506fdcd3e8ba832c875e7392d24c1fa28ecb19900c87371a148a71671086f
    Weights: 124b055d791cfdb3b40520857052ad2a4369b6cbda3bd057fb7789e0d17b7ef1
    README: 5d2b36a843601640f2c344ad58fb1f6e22e6204ace48509264959a0f72f5ade9
    Graph: 6e6c59c6daf69c96ed602e4813f9c5987b53f28c183b892a6e5f97604db95b88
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
    README: 874ac6b457f1bc2a6bc1405a114340db22e580e041de74f38cb2d78a517229e9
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
    README: 3484a80e03aa3cae50e62dbb4910a0fbf85000192402c6f2a37926513c5da7da
- Name: tennis_2d
  In Collection: mmtennis
  Metadata:
    Parameters: 302609
    Input: 16 frames of 14 joints in 2D
    Labels:
    - forehand
    - backhand
    - forehand_volley
    - backhand_volley
    - serve
    - smash
    - no_stroke
    Training Data: Tennis-MoCap, by Pulgarin-Giraldo, Alvarez-Meza, Melo-Betancourt, Ramos-Bermudez and
      Castellanos-Dominguez (LNCS 10125, 2017), CC BY-SA 3.0. THETIS, by Gourgari et al. (CVPR Workshops
      2013), as the joint files of github.com/WanneWisse/Tennis-Action-Recognition, which state no licence.
    Licence: CC BY-SA 3.0, following Tennis-MoCap. The THETIS joint files state none
  Results:
  - Task: Skeleton-based Action Recognition
    Dataset: tennis_mocap + thetis
    Protocol: tennis_mocap + thetis, cross-validated in 2 splits
    Metrics:
      Top 1 Accuracy per stroke: 63.6
      Top 1 Accuracy per recording: 61.6
  Config: zoo/tennis_2d/config.py
  Weights: zoo/tennis_2d/weights.safetensors
  README: zoo/tennis_2d/README.md
  Graph: zoo/tennis_2d/graph.onnx
  SHA256:
    Config: 3a83eb4e51f84e2e0124130b3dabd9b42b55e64e22ba88ddc12c654ff0ff816b
    Weights: a1d046d42ace7dc2ab5a851102c371a8dee294b34c85b7ec9fe79008ad28189d
    README: e3e33ae4b8fd994958a21f3f7af04eb0cce2e81fe62bb2ff23567ec0eb6e6837
    Graph: 611ea6ce57a7e2ebaddfe4501c1db704da595585c73feae9830c9d2fff603b29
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
      Top 1 Accuracy per stroke: 97.9
      Top 1 Accuracy per recording: 97.9
  Config: zoo/skating/config.py
  Weights: zoo/skating/weights.safetensors
  README: zoo/skating/README.md
  Graph: zoo/skating/graph.onnx
  SHA256:
    Config: 6cdf20963d52da3dc521bdf5c04f5a7de28e823163b4e59d0393d4e1b286a901
    Weights: 5052c28bc01d891527d992bedb6b2a26a736d422623b4002e60c1eb30ec62c14
    README: 9671f72dd29be4c5f339b984b79d5d78aefece5ce7a82e39341297a791e0c0c8
    Graph: 32e4bde73c89066ba6f4e18731bdb62c078567179807eef489f8fd722004d66c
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
      Top 1 Accuracy per stroke: 100.0
      Top 1 Accuracy per recording: 100.0
  Config: zoo/skating_2d/config.py
  Weights: zoo/skating_2d/weights.safetensors
  README: zoo/skating_2d/README.md
  Graph: zoo/skating_2d/graph.onnx
  SHA256:
    Config: b16f2f0a87d65d2ab1b8908fe5b255b2844681723b909027edbbf214de55d7d9
    Weights: 07fd4568290962bcd18c5e85d4060f69d6b7e851a6ab7945a11b60c9205643ad
    README: ee09184db204f91e735f02d028a4aab2ff4401386fe3dff969aea99b523d5e49
    Graph: 88be3f7b1174658cc72446feafe374f9e2066acb3fc8a251edec3649ebbd36bd
