# The modules of torch::nn, named without `Impl`. Loss modules are in losses.yaml.
modules:
  - names: [Linear]
    parameters: true
    shape: features
    examples: ["nn::$(6, 3)(x)", "nn::$(nn::LinearOptions(6, 3).bias(false))->forward(x[0])"]
  - names: [RNNCell, GRUCell]
    parameters: true
    shape: features
    examples: ["nn::$(6, 3)(x)"]
  - names: [LSTMCell]
    parameters: true
    paired-state: true
    shape: features
    examples: ["std::get<1>(nn::$(6, 3)(x))"]
  - names: [RNN, GRU]
    parameters: true
    shape: recurrent
    examples: ["std::get<0>(nn::$(6, 3)(image[0]))", "std::get<1>(nn::$(6, 3)(image[0]))"]
  - names: [LSTM]
    parameters: true
    paired-state: true
    shape: recurrent
    examples: ["std::get<0>(nn::$(nn::LSTMOptions(6, 3).bidirectional(true))(image[0]))",
               "std::get<1>(std::get<1>(nn::$(6, 3)(image[0])))"]
  - names: [Conv1d, Conv2d, Conv3d]
    parameters: true
    shape: channels
    examples: ["nn::Conv1d(4, 2, 3)(image[0])", "nn::Conv2d(nn::Conv2dOptions(1, 2, 3))(image)",
               "nn::Conv2d(nn::Conv2dOptions(1, 2, {3, 2}).stride({2, 3}).padding(2).dilation(2))(image)",
               "nn::Conv2d(nn::Conv2dOptions(1, 2, 3).padding(torch::kSame))(image[0])",
               "nn::Conv3d(1, 2, 1)(image.unsqueeze(0))"]
  - names: [ConvTranspose1d, ConvTranspose2d, ConvTranspose3d]
    parameters: true
    shape: transposed
    examples: ["nn::ConvTranspose1d(4, 2, 3)(image[0])", "nn::ConvTranspose3d(1, 2, 1)(image.unsqueeze(0))",
               "nn::ConvTranspose2d(nn::ConvTranspose2dOptions(1, 2, 4).stride(2).padding(1).output_padding(1))(image)",
               "nn::ConvTranspose2d(nn::ConvTranspose2dOptions(1, 2, 2).stride(2))(image, at::IntArrayRef{9, 13})"]
  - names: [BatchNorm1d, BatchNorm2d, BatchNorm3d]
    parameters: true
    shape: batch-norm
    examples: ["nn::BatchNorm1d(6)(x)", "nn::BatchNorm2d(1)(image)", "nn::BatchNorm3d(1)(image.unsqueeze(0))"]
  - names: [GroupNorm]
    parameters: true
    shape: group-norm
    examples: ["nn::$(2, 6)(x)"]
  - names: [LayerNorm]
    parameters: true
    shape: layer-norm
    examples: ["nn::$(nn::LayerNormOptions({6}))(x)"]
  - names: [Embedding]
    parameters: true
    takes-indices: true
    shape: embedding
    examples: ["nn::$(6, 3)(labels)"]
  - names: [EmbeddingBag]
    parameters: true
    takes-indices: true
    examples: ["nn::$(9, 3)(n)"]
  - names: [PReLU, TransformerEncoderLayer, TransformerEncoder]
    parameters: true
    shape: same
    examples: ["nn::PReLU()(x)", "nn::TransformerEncoderLayer(6, 2)(image[0])",
               "nn::TransformerEncoder(nn::TransformerEncoderLayer(6, 2), 1)(image[0])"]
  - names: [Bilinear, MultiheadAttention, TransformerDecoderLayer, TransformerDecoder, Transformer]
    parameters: true
    examples: ["nn::Bilinear(6, 6, 2)(x, x)", "std::get<0>(nn::MultiheadAttention(6, 2)(image[0], image[0], image[0]))",
               "nn::TransformerDecoderLayer(6, 2)(image[0], image[0])",
               "nn::TransformerDecoder(nn::TransformerDecoderLayer(6, 2), 1)(image[0], image[0])",
               "nn::Transformer(nn::TransformerOptions(6, 2, 1, 1))(image[0], image[0])"]
  - names: [ReLU, ReLU6, LeakyReLU, ELU, SELU, CELU, GELU, SiLU, Mish, Sigmoid, LogSigmoid, Tanh, Hardtanh, Softplus,
            Softsign]
    shape: same
    examples: ["nn::$()(x)", "nn::$()(d.clone().requires_grad_())"]
  - names: [Softmax, LogSoftmax, InstanceNorm1d, InstanceNorm2d]
    shape: same
    examples: ["nn::Softmax(1)(g)", "nn::LogSoftmax(1)(d)", "nn::InstanceNorm1d(4)(image[0])",
               "nn::InstanceNorm2d(1)(image)"]
  - names: [Identity, Dropout, Dropout2d, AlphaDropout]
    shape: same
    may-alias: true
    examples: ["nn::$()(g.view({1, 1, 4, 6}))"]
  - names: [Flatten]
    shape: flatten
    may-alias: true
    examples: ["nn::$()(image)", "nn::$(nn::FlattenOptions().start_dim(0).end_dim(2))(image)"]
  - names: [Functional]
    may-alias: true
    wraps-function: true
    examples: ["nn::$(torch::tanh)(g)", "nn::$([](torch::Tensor t) { return t.detach().to(torch::kDouble); })(g)"]
  - names: [Upsample]
    shape: resampled
    examples: ["nn::$(nn::UpsampleOptions().size(std::vector<int64_t>{8, 8}))(image)"]
  - names: [ZeroPad2d, ReflectionPad2d, ReplicationPad2d, LocalResponseNorm]
    shape: leading
    examples: ["nn::ZeroPad2d(1)(image)",
               "nn::ReflectionPad2d(1)(image)", "nn::ReplicationPad2d(1)(image)", "nn::LocalResponseNorm(2)(image)",
               "nn::ZeroPad2d(1)(x)"]
  - names: [PixelShuffle, GLU]
    examples: ["nn::PixelShuffle(2)(g.view({4, 2, 3}))", "nn::GLU(0)(g)"]
  - names: [MaxPool1d, MaxPool2d, AvgPool1d, AvgPool2d]
    shape: pool
    examples: ["nn::$(2)(image[0])", "nn::$(nn::$Options(3).stride(2).padding(1))(image[0])",
               "nn::$(nn::$Options(3).stride(2).ceil_mode(true))(image[0])"]
  - names: [AdaptiveAvgPool1d, AdaptiveAvgPool2d, AdaptiveMaxPool2d]
    shape: adaptive
    examples: ["nn::$(2)(image[0])"]
  - names: [Hardshrink, Softshrink, Tanhshrink, RReLU, Softmax2d]
    shape: same
    examples: ["nn::$()(image)", "nn::$()(g.view({1, 4, 6}))"]
  - names: [Softmin, Threshold, InstanceNorm3d, CrossMapLRN2d]
    shape: same
    examples: ["nn::Softmin(1)(g)", "nn::Threshold(0.5, 0)(d)", "nn::InstanceNorm3d(1)(volume)",
               "nn::CrossMapLRN2d(1)(image)"]
  - names: [Dropout3d, FeatureAlphaDropout]
    shape: same
    may-alias: true
    examples: ["nn::$()(volume)"]
  - names: [Unflatten]
    may-alias: true
    examples: ["nn::$(nn::UnflattenOptions(1, {2, 3}))(g)"]
  - names: [MaxPool3d, AvgPool3d, AdaptiveAvgPool3d, AdaptiveMaxPool3d]
    shape: leading
    examples: ["nn::$(2)(volume)"]
  - names: [AdaptiveMaxPool1d, LPPool1d, LPPool2d, FractionalMaxPool2d, FractionalMaxPool3d]
    shape: leading
    examples: ["nn::AdaptiveMaxPool1d(2)(g)", "nn::LPPool1d(2, 2)(image[0])", "nn::LPPool2d(2, 2)(image)",
               "nn::FractionalMaxPool2d(nn::FractionalMaxPool2dOptions(2).output_size(2))(image)",
               "nn::FractionalMaxPool3d(nn::FractionalMaxPool3dOptions(1).output_size(1))(volume)"]
  - names: [LPPool3d]
    some-releases: true
    shape: leading
    examples: ["nn::$(2, 2)(volume)"]
  - names: [MaxUnpool1d, MaxUnpool2d, MaxUnpool3d]
    shape: leading
    examples: ["nn::MaxUnpool1d(2)(image[0], image[0].to(torch::kLong))",
               "nn::MaxUnpool2d(2)(image, image.to(torch::kLong))",
               "nn::MaxUnpool3d(2)(volume, volume.to(torch::kLong))"]
  - names: [ConstantPad1d, ConstantPad2d, ConstantPad3d]
    examples: ["nn::$(1, 0.5)(volume)"]
  - names: [ZeroPad1d, ReflectionPad1d, ReplicationPad1d]
    examples: ["nn::$(1)(g)"]
  - names: [ZeroPad3d, ReflectionPad3d, ReplicationPad3d]
    examples: ["nn::$(1)(volume)"]
  - names: [PixelUnshuffle, Fold, Unfold, CosineSimilarity, PairwiseDistance]
    examples: ["nn::PixelUnshuffle(2)(image)", "nn::Fold(nn::FoldOptions({3, 4}, 2))(g)", "nn::Unfold(2)(image)",
               "nn::CosineSimilarity()(g, x)", "nn::PairwiseDistance()(g, x)"]
  - names: [Sequential, ModuleList, ModuleDict, AnyModule]
    container: true
    examples: ["nn::Sequential(nn::Linear(6, 8), nn::ReLU(), nn::Linear(8, 2))->forward(x)",
               "nn::Sequential(nn::Tanh())->forward(d)", "nn::AnyModule(nn::Linear(6, 2)).forward(x)"]
