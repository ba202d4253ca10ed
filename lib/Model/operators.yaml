# Tensor operators, by unqualified name. A row covers the method, the torch::, at:: and
# torch::nn::functional forms, and the in-place form with a trailing underscore.
# docs/model.md explains the fields. test/Model runs every example, with `$` replaced by
# each name, on real LibTorch and compares the result with what the analysis claims.
operators:
  # Factories.
  - names: [zeros, ones, empty, rand, randn]
    dtype: default
    shape: size
    layout: contiguous
    graph: false
    examples: ["torch::$({3, 4})", "torch::$({3}, torch::kDouble)", "torch::$({3}, d.options())",
               "torch::$({3}, torch::requires_grad())", "at::$({3}, at::dtype(at::kHalf))",
               "torch::$({2}, torch::TensorOptions().dtype<double>().requires_grad(true))"]
  - names: [full]
    dtype: fill
    shape: size
    layout: contiguous
    graph: false
    examples: ["torch::$({2}, 1.0)", "torch::$({2}, 1)", "torch::$({2}, true)",
               "torch::$({2}, 1, torch::kDouble)"]
  - names: [arange]
    dtype: fill
    shape: range
    layout: contiguous
    graph: false
    examples: ["torch::$(4)", "torch::$(4.0)", "torch::$(0, 1, 0.25)", "torch::$(2, 9, 3)",
               "torch::$(5, torch::kDouble)"]
  - names: [linspace, logspace]
    dtype: default
    shape: count
    layout: contiguous
    graph: false
    examples: ["torch::$(0, 4, 5)", "torch::linspace(0.0, 1.0, 3, torch::kDouble)"]
  - names: [hann_window, hamming_window, blackman_window, bartlett_window]
    dtype: default
    shape: count
    graph: false
    examples: ["torch::$(8)"]
  - names: [scalar_tensor]
    dtype: default
    shape: data
    graph: false
    examples: ["torch::$(1)", "torch::$(1.0, torch::kDouble)"]
  - names: [eye]
    dtype: default
    shape: eye
    layout: contiguous
    graph: false
    examples: ["torch::$(3)", "torch::$(3, 5, torch::kDouble)"]
  - names: [randint]
    dtype: default
    shape: size
    layout: contiguous
    graph: false
    examples: ["torch::$(5, {2})", "torch::$(0, 5, {2}, torch::kCPU)", "torch::$(0, 2, {2}, torch::kDouble)"]
  - names: [randperm]
    dtype: long
    shape: count
    layout: contiguous
    graph: false
    examples: ["torch::$(4)", "torch::$(4, torch::kCPU)"]
  - names: [tensor]
    dtype: data
    shape: data
    layout: contiguous
    graph: false
    examples: ["torch::$(1.0)", "torch::$({1.0, 2.0})", "torch::$({{1, 2}, {3, 4}})", "torch::$(true)",
               "torch::$(doubles)", "torch::$(doubles, torch::kDouble)", "torch::$(ints)",
               "torch::$(doubles, torch::requires_grad())", "at::$(doubles)", "at::$(ints)",
               "at::$(1.0)", "at::$({1.0, 2.0})"]
  - names: [from_blob]
    dtype: default
    storage: borrowed
    shape: size
    graph: false
    examples: ["torch::$(doubles.data(), {2})", "torch::$(doubles.data(), {2}, torch::kDouble)"]
  - names: [zeros_like, ones_like, empty_like, rand_like, randn_like]
    dtype: same
    shape: same
    layout: preserve
    graph: false
    examples: ["torch::$(g)", "torch::$(d.t())", "torch::$(x, torch::kDouble)"]
  - names: [full_like, randint_like]
    dtype: same
    shape: same
    layout: preserve
    graph: false
    examples: ["torch::$(g, 3)", "torch::$(n, 3)"]
  - names: [new_zeros, new_ones, new_empty]
    dtype: same
    shape: size
    layout: contiguous
    graph: false
    examples: ["d.$({2})", "g.$({2, 3}, torch::kLong)"]
  - names: [new_full]
    dtype: same
    shape: size
    layout: contiguous
    graph: false
    examples: ["d.$({2}, 1)"]

  # Views.
  - names: [select]
    dtype: same
    storage: view
    shape: select
    examples: ["g.$(0, 1)", "x.$(1, -1)", "x.unsqueeze(0).$(1, 2)"]
  - names: [narrow]
    dtype: same
    storage: view
    shape: narrow
    examples: ["g.$(0, 1, 2)", "x.$(1, 0, 2)"]
  - names: [slice]
    dtype: same
    storage: view
    shape: slice
    examples: ["g.$(0, 1, 3)", "x.$(1, -2)", "x.$(0, 0, 99, 2)", "x.$()"]
  - names: [index, "operator[]"]
    dtype: same
    storage: index
    shape: index
    examples: ["g.index({0})", "x.index({Slice(0, 2)})", "x.index({Slice(), 0})", "x.index({\"...\", -1})",
               "x.index({None, Slice(None, 2), Ellipsis})", "g.index({labels})", "x.index({x > 2})",
               "x.index({labels[0]})", "g[0]", "x[1][2]", "x[labels[0]]"]
  - names: [diagonal]
    dtype: same
    storage: view
    shape: diagonal
    examples: ["g.$()"]
  - names: [split]
    dtype: same
    storage: view
    shape: split
    examples: ["g.$(2)[0]", "x.$(2, 1)[1]"]
  - names: [split_with_sizes]
    dtype: same
    storage: view
    shape: split
    examples: ["g.$({1, 3})[1]", "d.$({2, 4}, 1)[0]"]
  - names: [chunk, tensor_split]
    dtype: same
    storage: view
    shape: chunk
    examples: ["g.$(2)[0]", "x.$(2, 1)[1]"]
  - names: [unbind]
    dtype: same
    storage: view
    shape: unbind
    examples: ["g.$()[0]", "x.$(1)[1]"]
  - names: [t]
    dtype: same
    storage: view
    shape: transpose
    examples: ["g.$()", "x[0].unsqueeze(0).$()"]
  - names: [transpose, swapaxes, swapdims]
    dtype: same
    storage: view
    shape: transpose
    examples: ["g.$(0, 1)", "x.$(-1, 1)"]
  - names: [permute]
    dtype: same
    storage: view
    shape: permute
    examples: ["g.$({1, 0})", "x.unsqueeze(0).$({1, 0, 2})"]
  - names: [squeeze]
    dtype: same
    storage: view
    shape: squeeze
    examples: ["g.unsqueeze(1).$()", "x.$(0)", "x.unsqueeze(-1).$(2)"]
  - names: [unsqueeze]
    dtype: same
    storage: view
    shape: unsqueeze
    examples: ["g.$(0)", "x.$(-1)"]
  - names: [view]
    dtype: same
    storage: view
    shape: size
    layout: preserve
    examples: ["g.$({-1})", "x.$({2, -1})"]
  - names: [view_as]
    dtype: same
    storage: view
    shape: other
    layout: preserve
    examples: ["g.$(d)", "x.$(g)"]
  - names: [expand, broadcast_to]
    dtype: same
    storage: view
    shape: expand
    examples: ["g[0].$({2, 6})"]
  - names: [expand_as]
    dtype: same
    storage: view
    shape: other
    examples: ["g[0].$(d)"]
  - names: [movedim, moveaxis]
    dtype: same
    storage: view
    examples: ["g.$(0, 1)"]
  - names: [broadcast_tensors]
    dtype: same
    storage: unknown
    examples: ["torch::$({n, g})[0]", "torch::$({n, g})[1]"]
  - names: [unfold]
    dtype: same
    storage: unknown
    examples: ["g.$(0, 2, 1)"]
  - names: [detach, data, variable_data, tensor_data]
    dtype: same
    storage: view
    shape: same
    layout: preserve
    graph: false
    examples: ["g.$()", "g[0].$()"]

  # Calls that copy only sometimes.
  - names: [reshape]
    dtype: same
    storage: reshape
    shape: size
    examples: ["g.$({-1})", "x.slice(1, 0, 2).$({-1})", "x.select(1, 0).$({2, 2})"]
  - names: [reshape_as]
    dtype: same
    storage: reshape
    shape: other
    examples: ["g.$(d)"]
  - names: [flatten, ravel]
    dtype: same
    storage: reshape
    shape: flatten
    examples: ["g.$()", "x.slice(0, 0, 2).$()", "x.t().$()"]
  - names: [contiguous]
    dtype: same
    storage: contiguous
    shape: same
    layout: contiguous
    examples: ["g.$()", "x[0].$()", "x.select(1, 0).$()", "x.slice(1, 0, 2).$()", "x.t().$()",
               "x.view({1, 4, 6}).select(1, -1).$()", "x.view({2, 2, 6}).select(1, -1).$()"]
  - names: [to, toType, type_as, cpu, cuda]
    dtype: convert
    storage: convert
    shape: same
    layout: preserve
    examples: ["g.cpu()", "g[0].to(torch::kFloat)", "g.to(torch::kDouble)", "g.to(torch::kLong)",
               "d.to(torch::kCPU)", "d.to(x)", "d.to(x.options())", "x.type_as(d)", "x.toType(torch::kFloat)",
               "x[0].to(torch::kFloat, false, true)", "x.to(torch::kCPU, torch::kDouble)", "x.to(d.dtype())"]
  - names: [dropout, alpha_dropout, feature_dropout]
    dtype: same
    storage: unknown
    shape: same
    examples: ["torch::$(g, 0.5, false)", "torch::$(d, 0.5, true)"]

  # Element-wise.
  - names: [clone, abs, neg, negative, relu, sign, ceil, floor, round, trunc, nan_to_num]
    dtype: same
    shape: same
    layout: preserve
    examples: ["torch::$(g)", "d.t().$()", "x.slice(1, 0, 2).$()"]
  - names: [gelu, silu, mish, selu, celu, elu, leaky_relu, relu6, hardtanh, hardswish, hardsigmoid, softplus,
            log_sigmoid, frac, bernoulli, tril, triu]
    dtype: same
    shape: same
    layout: preserve
    examples: ["torch::$(g)", "torch::$(d)"]
  - names: [normalize, logsigmoid, gumbel_softmax]
    dtype: same
    shape: same
    layout: preserve
    examples: ["F::$(g)", "F::$(d)"]
  - names: [softsign]
    dtype: float
    shape: same
    layout: preserve
    examples: ["F::$(g)", "F::$(n)"]
  - names: [square]
    dtype: square
    shape: same
    layout: preserve
    examples: ["torch::$(g)", "d.t().$()", "(x > 0).$()"]
  - names: [exp, exp2, expm1, log, log2, log10, log1p, sqrt, rsqrt, reciprocal, sin, cos, tan, asin, acos, atan,
            sinh, cosh, tanh, asinh, atanh, erfinv, sigmoid, logit, erf, erfc, lgamma, digamma]
    dtype: float
    shape: same
    layout: preserve
    examples: ["g.$()", "torch::$(d)", "n.$()"]
  - names: [softmax, log_softmax]
    dtype: same
    shape: same
    layout: preserve
    examples: ["g.$(1)", "torch::$(x, 0, torch::kDouble)", "F::$(d, 1)"]
  - names: [cumsum, cumprod]
    dtype: sum
    shape: same
    layout: preserve
    examples: ["g.$(0)", "n.to(torch::kInt).$(1)"]
  - names: [flip, roll]
    dtype: same
    shape: same
    layout: preserve
    examples: ["g.$(at::IntArrayRef{0})"]
  - names: [add, sub, subtract, mul, multiply, pow, remainder, fmod]
    dtype: promote
    shape: broadcast
    layout: preserve
    examples: ["g.$(d)", "x.$(d.sum())", "x.sum().$(d.sum())", "n.$(2.5)", "n.$(2)", "x.$(g[0])", "n.$(x)"]
  - names: ["operator+", "operator-", "operator*", "operator%"]
    dtype: promote
    shape: broadcast
    layout: preserve
    examples: ["x + d", "2.5 * n", "-g", "1 - g", "x * d.mean()", "n % 2", "x.t() * 2"]
  - names: [div, divide, "operator/"]
    dtype: divide
    shape: broadcast
    layout: preserve
    examples: ["n / 2", "g / d", "n.div(2)", "torch::div(n, 2, \"floor\")", "x.divide(d.sum())"]
  - names: [maximum, minimum, fmax, fmin]
    dtype: promote
    shape: broadcast
    layout: preserve
    examples: ["torch::$(g, d)"]
  - names: [atan2, true_divide]
    dtype: float
    shape: broadcast
    layout: preserve
    examples: ["torch::$(g, d)", "torch::$(n, n)"]
  - names: [clamp, clip, clamp_min, clamp_max]
    dtype: promote
    shape: broadcast
    layout: preserve
    examples: ["g.$(0.5)", "d.$(0)", "n.$(1)"]
  - names: [addcmul, addcdiv, lerp]
    dtype: promote
    shape: broadcast
    layout: preserve
    examples: ["g.$(x, x)"]
  - names: [where]
    dtype: promote
    shape: broadcast
    layout: preserve
    examples: ["torch::$(x > 0, g, d)"]
  - names: [eq, ne, lt, le, gt, ge, logical_and, logical_or, logical_xor, "operator==", "operator!=",
            "operator<", "operator<=", "operator>", "operator>="]
    dtype: bool
    shape: broadcast
    graph: false
    layout: preserve
    examples: ["g.$(d)"]
  - names: [isnan, isinf, isfinite, logical_not]
    dtype: bool
    shape: same
    graph: false
    layout: preserve
    examples: ["g.$()"]
  - names: [bitwise_and, bitwise_or, bitwise_xor, bitwise_not, "operator&", "operator|", "operator^", "operator~"]
    dtype: promote
    shape: broadcast
    graph: false
    examples: ["(g > 0) & (x > 0)", "n | n", "~n", "n.bitwise_xor(1)"]

  # Writes into a copy of the first argument, or in place into the argument itself.
  - names: [masked_fill, masked_scatter]
    dtype: same
    shape: broadcast
    examples: ["g.masked_fill(x > 0, 1)", "g[0].masked_fill(x > 0, 1)"]
  - names: [copy, fill, zero, index_put, index_add, index_copy, index_fill, scatter, scatter_add, normal, uniform]
    dtype: same
    shape: same
    layout: preserve
    examples: ["x.clone().copy_(g)", "x.clone().copy_(d)", "d.clone().zero_()",
               "x.clone().index_put_({0}, g[0])", "x.index_add(0, labels, g)", "x.clone().add_(d)",
               "x.scatter(1, labels.unsqueeze(1), g)", "torch::normal(0, 1, {2, 3})", "x.clone() += g"]

  # Reductions.
  - names: [sum, prod, nansum]
    dtype: sum
    shape: reduce
    layout: preserve
    examples: ["g.$()", "d.$(1)", "(x > 0).$()", "x.$(0, true)"]
  - names: [mean, amax, amin]
    dtype: same
    shape: reduce
    layout: preserve
    examples: ["g.$()", "d.$(1)", "x.$(-1, true)"]
  - names: [std, var, norm]
    dtype: same
    shape: reduce
    layout: preserve
    examples: ["g.$()", "d.$()", "d.norm(2, {0}, true)", "x.std(at::IntArrayRef{1}, true, true)"]
  - names: [logsumexp]
    dtype: float
    shape: reduce
    layout: preserve
    examples: ["g.$(1)"]
  - names: [max, min, median]
    dtype: promote
    shape: reduce
    indices: true
    layout: preserve
    examples: ["g.$()", "std::get<0>(g.$(0))", "std::get<1>(g.$(1, true))", "torch::max(g, d)"]
  - names: [argmax, argmin]
    dtype: long
    shape: reduce
    graph: false
    examples: ["g.$()", "g.$(1)"]
  - names: [all, any]
    shape: reduce
    graph: false
    examples: ["(g > 0).$()"]
  - names: [sort]
    dtype: same
    shape: same
    indices: true
    layout: preserve
    examples: ["std::get<0>(g.$())", "std::get<1>(g.$(0))"]
  - names: [topk]
    dtype: same
    shape: topk
    indices: true
    layout: preserve
    examples: ["std::get<0>(g.$(2))", "std::get<1>(g.$(2, 0))"]
  - names: [argsort]
    dtype: long
    shape: same
    graph: false
    examples: ["g.$()"]
  - names: [nonzero]
    dtype: long
    shape: nonzero
    graph: false
    examples: ["g.$()", "labels.$()"]
  - names: [count_nonzero]
    dtype: long
    graph: false
    examples: ["g.$()"]
  - names: [multinomial]
    dtype: long
    shape: leading
    graph: false
    examples: ["g.$(1)"]
  - names: [one_hot]
    dtype: long
    shape: embedding
    graph: false
    examples: ["torch::$(labels, 6)", "F::$(n)"]

  # Copies and products.
  - names: [cat, concat, concatenate]
    dtype: promote
    shape: cat
    layout: preserve
    examples: ["torch::$({g, d})", "torch::$({x[0]})", "torch::$({x, x}, 1)"]
  - names: [stack]
    dtype: promote
    shape: stack
    layout: preserve
    examples: ["torch::$({g, d})", "torch::$({x, x}, 1)"]
  - names: [hstack, vstack]
    dtype: promote
    examples: ["torch::$({g, d})"]
  - names: [narrow_copy]
    dtype: same
    shape: narrow
    layout: contiguous
    examples: ["x.$(0, 0, 2)"]
  - names: [index_select]
    dtype: same
    shape: index-select
    layout: preserve
    examples: ["g.$(0, labels)", "d.$(1, labels)"]
  - names: [gather]
    dtype: same
    shape: gather
    layout: preserve
    examples: ["g.$(1, labels.unsqueeze(1))"]
  - names: [repeat, tile, repeat_interleave, masked_select]
    dtype: same
    layout: contiguous
    examples: ["g.t().repeat({2, 1})", "d.t().tile({2})", "g.t().repeat_interleave(2)",
               "g.t().repeat_interleave(2, 1)", "g.t().masked_select(x.t() > 0)"]
  - names: [take, diag]
    dtype: same
    examples: ["g.take(labels)", "g.diag()"]
  - names: [inverse, linalg_inv, linalg_cholesky]
    dtype: same
    shape: same
    examples: ["torch::$(g.mm(g.t()) + torch::eye(4))"]
  - names: [trace]
    dtype: sum
    examples: ["d.$()", "x.to(torch::kInt).$()"]
  - names: [mm, matmul, bmm, mv, dot]
    dtype: same
    shape: matmul
    layout: contiguous
    examples: ["g.mm(x.t())", "torch::matmul(d, d[0])", "g.unsqueeze(0).bmm(x.t().unsqueeze(0))", "g.mv(x[0])",
               "g[0].dot(x[0])", "x.view({2, 2, 6}).matmul(g.t())"]
  - names: [addmm, embedding, outer, cdist, cosine_similarity, pairwise_distance]
    dtype: promote
    examples: ["torch::addmm(x[0][0], g, x.t())", "torch::outer(g[0], d[0])", "torch::cdist(g, x)",
               "torch::embedding(g, labels)", "F::embedding(labels, g)",
               "torch::cosine_similarity(g, x)", "torch::pairwise_distance(g, x)"]
  - names: [einsum]
    dtype: promote
    storage: unknown
    examples: ["torch::$(\"ij,kj->ik\", {g, x})"]
  - names: [linear]
    dtype: same
    shape: features
    layout: preserve
    examples: ["F::$(x, g)", "torch::$(x[0], g)", "torch::$(x, g[0])"]
  - names: [conv1d, conv2d, conv3d]
    dtype: same
    shape: channels
    layout: preserve
    examples: ["torch::conv1d(x.unsqueeze(0), g.unsqueeze(0))", "F::conv2d(image, g.view({1, 1, 4, 6}))",
               "torch::conv2d(image, g.view({4, 1, 2, 3}), {}, 2, 1)",
               "F::conv1d(x, g.view({4, 2, 3}), F::Conv1dFuncOptions().groups(2).stride(2))",
               "torch::conv3d(image.unsqueeze(0), g.view({1, 1, 1, 4, 6}))"]
  - names: [max_pool1d, max_pool2d, avg_pool1d, avg_pool2d]
    dtype: same
    shape: pool
    layout: preserve
    examples: ["torch::$(image[0], 2)", "torch::$(image[0], 3, 1, 1)", "F::$(image[0], 3)",
               "F::max_pool2d(image, F::MaxPool2dFuncOptions({2, 3}).stride(1).dilation(2))"]
  - names: [adaptive_avg_pool2d]
    dtype: same
    shape: adaptive
    layout: preserve
    examples: ["torch::$(image, {1, 2})", "F::$(image, 3)"]
  - names: [layer_norm]
    dtype: same
    shape: same
    examples: ["torch::$(g, {6})"]
  - names: [conv_transpose1d, conv_transpose2d, interpolate]
    dtype: same
    shape: leading
    layout: preserve
    examples: ["torch::conv_transpose1d(x.unsqueeze(1), g.unsqueeze(0))",
               "torch::conv_transpose2d(image, g.view({1, 1, 4, 6}))",
               "F::interpolate(image, F::InterpolateFuncOptions().size(std::vector<int64_t>{2, 2}))"]
  - names: [upsample_nearest1d, upsample_nearest2d, upsample_bilinear2d, upsample_bicubic2d, reflection_pad2d,
            replication_pad2d, scaled_dot_product_attention]
    dtype: same
    shape: leading
    examples: ["torch::upsample_nearest1d(g.unsqueeze(0), {9})", "torch::upsample_nearest2d(image, {8, 8})",
               "torch::upsample_bilinear2d(image, {8, 8}, false)", "torch::upsample_bicubic2d(image, {8, 8}, false)",
               "torch::reflection_pad2d(image, {1, 1, 1, 1})", "torch::replication_pad2d(image, {1, 1, 1, 1})",
               "torch::scaled_dot_product_attention(image, image, image)"]
  - names: [grid_sample, grid_sampler, pixel_shuffle, avg_pool3d, max_pool3d, adaptive_avg_pool1d, upsample_linear1d,
            upsample_nearest3d, reflection_pad1d, replication_pad1d]
    dtype: same
    examples: ["F::grid_sample(image, g.view({1, 3, 4, 2}), F::GridSampleFuncOptions().align_corners(true))",
               "torch::grid_sampler(image, g.view({1, 3, 4, 2}), 0, 0, true)",
               "torch::pixel_shuffle(g.view({1, 4, 2, 3}), 2)", "torch::avg_pool3d(image, 1)",
               "torch::max_pool3d(image, 1)", "torch::adaptive_avg_pool1d(g, 2)",
               "torch::upsample_linear1d(g.unsqueeze(0), {9}, false)",
               "torch::upsample_nearest3d(image.unsqueeze(0), {2, 8, 8})", "torch::reflection_pad1d(g, {1, 1})",
               "torch::replication_pad1d(d, {1, 1})"]
  - names: [group_norm, prelu, threshold, hardshrink, softshrink, softmin, tanhshrink]
    dtype: same
    shape: same
    examples: ["torch::group_norm(g, 2)", "torch::prelu(g, x[0])", "torch::threshold(g, 0.5, 0)",
               "torch::hardshrink(d)", "torch::softshrink(g)", "F::softmin(g, 1)", "F::tanhshrink(g)"]
  - names: [glu, cross, linalg_cross, baddbmm, linalg_norm, linalg_vector_norm, quantile, nanmean]
    dtype: same
    examples: ["torch::glu(g)", "torch::cross(g.view({8, 3}), x.view({8, 3}), 1)",
               "torch::linalg_cross(g.view({8, 3}), x.view({8, 3}))",
               "torch::baddbmm(x[0][0], g.unsqueeze(0), x.t().unsqueeze(0))", "torch::linalg_norm(d)",
               "torch::linalg_vector_norm(g)", "torch::quantile(g, 0.5)", "torch::nanmean(g)"]
  - names: [det, linalg_det, rot90]
    dtype: same
    examples: ["torch::$(g.mm(g.t()) + torch::eye(4))"]
  - names: [pad, constant_pad_nd]
    dtype: same
    examples: ["torch::$(g, {1, 1})"]
