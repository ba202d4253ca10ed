# Losses, and what happens when an argument's precision is not the prediction's. The first
# row of `mixing` that applies wins; an argument without a row holds integers. test/Model
# runs each example with each of `$input`, `$target` and so on widened in turn.
losses:
  - names: [mse_loss]
    modules: [MSELoss]
    owns-buffer: true
    mixing:
      - {argument: target, outcome: backward, before: "2.12"}
      - {argument: target, outcome: silent}
    examples: ["torch::mse_loss($input, $target)", "F::mse_loss($input, $target)",
               "nn::MSELoss()($input, $target)"]
  - names: [l1_loss]
    modules: [L1Loss]
    mixing: [{argument: target, outcome: silent}]
    examples: ["at::l1_loss($input, $target)", "F::l1_loss($input, $target)", "nn::L1Loss()($input, $target)"]
  - names: [smooth_l1_loss]
    modules: [SmoothL1Loss]
    owns-buffer: true
    mixing: [{argument: target, outcome: silent}]
    examples: ["torch::smooth_l1_loss($input, $target)", "F::smooth_l1_loss($input, $target)",
               "nn::SmoothL1Loss()->forward($input, $target)"]
  - names: [huber_loss]
    modules: [HuberLoss]
    mixing:
      - {argument: target, outcome: backward, before: "2.16"}
      - {argument: target, outcome: silent}
    examples: ["torch::huber_loss($input, $target)", "F::huber_loss($input, $target)",
               "nn::HuberLoss()($input, $target)"]
  - names: [binary_cross_entropy]
    modules: [BCELoss]
    owns-buffer: true
    mixing:
      - {argument: target, outcome: forward}
      - {argument: weight, outcome: silent}
    examples: ["torch::binary_cross_entropy($input, $target, $weight)",
               "F::binary_cross_entropy($input, $target, F::BinaryCrossEntropyFuncOptions().weight($weight))",
               "nn::BCELoss(nn::BCELossOptions().weight($weight))($input, $target)"]
  - names: [binary_cross_entropy_with_logits]
    modules: [BCEWithLogitsLoss]
    mixing:
      - {argument: target, outcome: silent}
      - {argument: weight, outcome: silent}
      - {argument: pos_weight, outcome: silent}
    examples: ["torch::binary_cross_entropy_with_logits($input, $target, $weight, $pos_weight)",
               "F::binary_cross_entropy_with_logits($input, $target, F::BinaryCrossEntropyWithLogitsFuncOptions().pos_weight($pos_weight))",
               "nn::BCEWithLogitsLoss(nn::BCEWithLogitsLossOptions().weight($weight))($input, $target)"]
  - names: [cross_entropy, cross_entropy_loss]
    modules: [CrossEntropyLoss]
    mixing:
      - {argument: target, outcome: silent, float-target: true}
      - {argument: weight, outcome: silent, float-target: true}
      - {argument: weight, outcome: forward}
    examples: ["torch::cross_entropy_loss($input, $target, $weight)",
               "F::cross_entropy($input, labels, F::CrossEntropyFuncOptions().weight($weight))",
               "nn::CrossEntropyLoss(nn::CrossEntropyLossOptions().weight($weight))($input, labels)"]
  - names: [nll_loss, nll_loss_nd, nll_loss2d]
    modules: [NLLLoss]
    mixing: [{argument: weight, outcome: forward}]
    examples: ["torch::nll_loss($input, labels, $weight)", "torch::nll_loss_nd($input, labels, $weight)",
               "torch::nll_loss2d($input.view({4, 6, 1, 1}), labels.view({4, 1, 1}), $weight)",
               "F::nll_loss($input, labels, F::NLLLossFuncOptions().weight($weight))",
               "nn::NLLLoss(nn::NLLLossOptions().weight($weight))($input, labels)"]
  - names: [kl_div]
    modules: [KLDivLoss]
    mixing: [{argument: target, outcome: silent}]
    examples: ["torch::kl_div($input, $target)", "F::kl_div($input, $target)", "nn::KLDivLoss()($input, $target)"]
  - names: [poisson_nll_loss]
    modules: [PoissonNLLLoss]
    mixing: [{argument: target, outcome: silent}]
    examples: ["torch::poisson_nll_loss($input, $target, true, false, 1e-8, 1)",
               "F::poisson_nll_loss($input, $target)", "nn::PoissonNLLLoss()($input, $target)"]
  - names: [soft_margin_loss]
    modules: [SoftMarginLoss]
    owns-buffer: true
    mixing: [{argument: target, outcome: silent}]
    examples: ["torch::soft_margin_loss($input, $target)", "F::soft_margin_loss($input, $target)",
               "nn::SoftMarginLoss()($input, $target)"]
  - names: [hinge_embedding_loss]
    modules: [HingeEmbeddingLoss]
    mixing: [{argument: target, outcome: silent}]
    examples: ["torch::hinge_embedding_loss($input, $target)", "F::hinge_embedding_loss($input, $target)",
               "nn::HingeEmbeddingLoss()($input, $target)"]
  - names: [multilabel_soft_margin_loss]
    modules: [MultiLabelSoftMarginLoss]
    mixing:
      - {argument: target, outcome: silent}
      - {argument: weight, outcome: silent}
    examples: ["F::multilabel_soft_margin_loss($input, $target, F::MultilabelSoftMarginLossFuncOptions().weight($weight))",
               "nn::MultiLabelSoftMarginLoss()($input, $target)"]
  - names: [multi_margin_loss]
    modules: [MultiMarginLoss]
    mixing: [{argument: weight, outcome: forward}]
    examples: ["torch::multi_margin_loss($input, labels, 1, 1, $weight)",
               "F::multi_margin_loss($input, labels, F::MultiMarginLossFuncOptions().weight($weight))",
               "nn::MultiMarginLoss(nn::MultiMarginLossOptions().weight($weight))($input, labels)"]
  - names: [multilabel_margin_loss]
    modules: [MultiLabelMarginLoss]
    examples: ["torch::multilabel_margin_loss($input, n)", "nn::MultiLabelMarginLoss()($input, n)"]
  - names: [ctc_loss]
    modules: [CTCLoss]
    examples: ["torch::ctc_loss($input.view({4, 1, 6}), labels.slice(0, 1, 2).view({1, 1}), at::IntArrayRef{4}, at::IntArrayRef{1})"]
  - names: [cosine_embedding_loss]
    modules: [CosineEmbeddingLoss]
    operands: [input, input2, target]
    mixing:
      - {argument: input2, outcome: silent}
      - {argument: target, outcome: silent}
    examples: ["torch::cosine_embedding_loss($input, $input2, $target.select(1, 0))",
               "F::cosine_embedding_loss($input, $input2, $target.select(1, 0))",
               "nn::CosineEmbeddingLoss()($input, $input2, $target.select(1, 0))"]
  - names: [margin_ranking_loss]
    modules: [MarginRankingLoss]
    operands: [input, input2, target]
    mixing:
      - {argument: input2, outcome: silent}
      - {argument: target, outcome: silent}
    examples: ["torch::margin_ranking_loss($input, $input2, $target)", "F::margin_ranking_loss($input, $input2, $target)",
               "nn::MarginRankingLoss()($input, $input2, $target)"]
  - names: [triplet_margin_loss, triplet_margin_with_distance_loss]
    modules: [TripletMarginLoss, TripletMarginWithDistanceLoss]
    operands: [anchor, positive, negative]
    mixing:
      - {argument: positive, outcome: silent}
      - {argument: negative, outcome: silent}
    examples: ["torch::triplet_margin_loss($anchor, $positive, $negative)",
               "F::triplet_margin_with_distance_loss($anchor, $positive, $negative)",
               "nn::TripletMarginLoss()($anchor, $positive, $negative)",
               "nn::TripletMarginWithDistanceLoss()($anchor, $positive, $negative)"]
