# The public data sets that `workbench fetch NAME` downloads into $WORKBENCH_DATA/NAME.
# Addresses and archive checksums are those that other public loaders give, and are untested here.
# docs/data.md describes the fields.

msrc:
  title: MSRC-21 (version 2)
  task: localize
  terms: >-
    For non-commercial use only, under the Microsoft Research licence that comes in the archive.
  citation: >-
    J. Shotton, J. Winn, C. Rother and A. Criminisi. TextonBoost: joint appearance, shape and
    context modeling for multi-class object recognition and segmentation. ECCV 2006.
  downloads:
    - file: msrc_objcategimagedatabase_v2.zip
      addresses:
        - http://download.microsoft.com/download/3/3/9/339D8A24-47D7-412F-A1E8-1A415BC48A15/msrc_objcategimagedatabase_v2.zip
      # Of the pictures, because the archive's own checksum is known only for an earlier address.
      checksum: sha256:2bda499a6eaadf9299c96349d6fd149f43fc8eb5a60e8bacb3e5268609c3be55
      checksum_of: ["*/Images/*.bmp", "*/GroundTruth/*.bmp"]
    - file: TextonBoostSplits.zip
      addresses:
        - http://jamie.shotton.org/work/data/TextonBoostSplits.zip
      checksum: md5:4d392500f08030b410f6d8c521b9f4c3
      lists_into: MSRC_ObjCategImageDatabase_v2

voc2007:
  title: PASCAL VOC 2007
  task: localize
  terms: The photographs come from Flickr, whose terms of use apply to them.
  citation: >-
    M. Everingham, L. Van Gool, C. K. I. Williams, J. Winn and A. Zisserman. The PASCAL Visual
    Object Classes (VOC) challenge. IJCV 88(2), 2010.
  downloads:
    - file: VOCtrainval_06-Nov-2007.tar
      addresses:
        - https://thor.robots.ox.ac.uk/pascal/VOC/voc2007/VOCtrainval_06-Nov-2007.tar
        - https://pjreddie.com/media/files/VOCtrainval_06-Nov-2007.tar
      checksum: sha256:7d8cd951101b0957ddfd7a530bdc8a94f06121cfc1e511bb5937e973020c7508
    - file: VOCtest_06-Nov-2007.tar
      addresses:
        - https://thor.robots.ox.ac.uk/pascal/VOC/voc2007/VOCtest_06-Nov-2007.tar
        - https://pjreddie.com/media/files/VOCtest_06-Nov-2007.tar
      checksum: sha256:6836888e2e01dca84577a849d339fa4f73e1e4f135d312430c4856b5609b4892

graz02:
  title: Graz-02, with INRIA's object masks
  task: localize
  terms: None are stated. Ask the authors before any use beyond research.
  citation: >-
    A. Opelt, A. Pinz, M. Fussenegger and P. Auer. Generic object recognition with boosting.
    PAMI 28(3), 2006. Masks: M. Marszałek and C. Schmid. Accurate object localization with shape
    masks. CVPR 2007.
  downloads:
    - file: ig02-v1.0-bikes.zip
      addresses:
        - https://lear.inrialpes.fr/people/marszalek/data/ig02/ig02-v1.0-bikes.zip
      checksum: md5:13266fdf968176fa3aebdd439184254f
    - file: ig02-v1.0-cars.zip
      addresses:
        - https://lear.inrialpes.fr/people/marszalek/data/ig02/ig02-v1.0-cars.zip
      checksum: md5:34de933832755ee009c6f0e9d9c6426e
    - file: ig02-v1.0-people.zip
      addresses:
        - https://lear.inrialpes.fr/people/marszalek/data/ig02/ig02-v1.0-people.zip
      checksum: md5:f80d8d21f018197979c72b977986fd2f

caltech101:
  title: Caltech-101
  task: classify
  terms: Reported to be CC BY 4.0. Confirm that at https://data.caltech.edu/records/mzrjq-6wc02.
  citation: >-
    L. Fei-Fei, R. Fergus and P. Perona. Learning generative visual models from few training
    examples: an incremental Bayesian approach tested on 101 object categories. CVPR Workshops 2004.
  downloads:
    - file: caltech-101.zip
      addresses:
        - https://data.caltech.edu/records/mzrjq-6wc02/files/caltech-101.zip?download=1
      checksum: sha256:331234750fc7f77520e50d9565e8b6907b03565e30320da1401130db08c61f91
      inner: [caltech-101/101_ObjectCategories.tar.gz]

caltech256:
  title: Caltech-256
  task: classify
  terms: Not known here. Look them up at https://data.caltech.edu/records/nyy15-4j048.
  citation: >-
    G. Griffin, A. Holub and P. Perona. Caltech-256 object category dataset. Technical report,
    California Institute of Technology, 2007.
  downloads:
    - file: 256_ObjectCategories.tar
      addresses:
        - https://data.caltech.edu/records/nyy15-4j048/files/256_ObjectCategories.tar
      checksum: sha256:08ff01b03c65566014ae88eb0490dbe4419fc7ac4de726ee1163e39fd809543e

inria:
  title: INRIA Person
  task: classify
  terms: Not known here. Ask the authors before any use beyond research.
  citation: >-
    N. Dalal and B. Triggs. Histograms of oriented gradients for human detection. CVPR 2005.
  downloads:
    - file: INRIAPerson.tar
      addresses:
        - ftp://ftp.inrialpes.fr/pub/lear/douze/data/INRIAPerson.tar
      checksum: md5:6af009c6386c86f78f77e81003df84dc
