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
               "x.index({labels[0]})", "g[0]", "x[1][2]", "x[labels[0]]", "x.index({labels, labels})",
               "x.index({Slice(1), labels.view({2, 2})})", "x.index({labels > 0, None})", "image.index({0, 0, labels})",
               "image.index({0, Slice(), labels, labels})", "image.index({Slice(), 0, x > 0.5})",
               "image.index({labels * 0, Slice(), labels})", "image.index({0, Slice(), labels, 1})"]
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

  # A mask may broadcast its operand.
  - names: [masked_fill, masked_scatter]
    dtype: same
    shape: broadcast
    layout: preserve
    examples: ["g.masked_fill(x > 0, 1)", "g[0].masked_fill(x > 0, 1)", "x.masked_scatter(x > 0, g)"]

  # Writes into a copy of the first argument, or in place into the argument itself.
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
  - names: [nonzero, argwhere]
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
    shape: topk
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
  - names: [vstack]
    dtype: promote
    shape: vstack
    examples: ["torch::$({g, d})", "torch::$({x[0], x[1]})", "torch::$({x, x[0]})"]
  - names: [hstack]
    dtype: promote
    shape: hstack
    examples: ["torch::$({g, d})", "torch::$({x[0], x[1]})"]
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
    examples: ["torch::$(image[0], 2)", "torch::$(image[0], 3, 1, 1)",
               "F::avg_pool1d(image[0], F::AvgPool1dFuncOptions(3))",
               "F::max_pool2d(image, F::MaxPool2dFuncOptions({2, 3}).stride(1).dilation(2))"]
  - names: [adaptive_avg_pool1d]
    dtype: same
    shape: adaptive
    examples: ["torch::$(g, 2)", "torch::$(image[0], 1)"]
  - names: [adaptive_avg_pool2d]
    dtype: same
    shape: adaptive
    layout: preserve
    examples: ["torch::$(image, {1, 2})", "F::$(image, F::AdaptiveAvgPool2dFuncOptions(3))"]
  - names: [layer_norm]
    dtype: same
    shape: same
    examples: ["torch::$(g, {6})"]
  - names: [conv_transpose1d, conv_transpose2d]
    dtype: same
    shape: leading
    layout: preserve
    examples: ["torch::conv_transpose1d(x.unsqueeze(1), g.unsqueeze(0))",
               "torch::conv_transpose2d(image, g.view({1, 1, 4, 6}))",
               "torch::conv_transpose2d(image[0], g.view({1, 4, 2, 3}))"]
  - names: [interpolate]
    dtype: same
    shape: resampled
    layout: preserve
    examples: ["F::$(image, F::InterpolateFuncOptions().size(std::vector<int64_t>{2, 2}))"]
  - names: [upsample_nearest1d, upsample_nearest2d, upsample_bilinear2d, upsample_bicubic2d]
    dtype: same
    shape: resampled
    examples: ["torch::upsample_nearest1d(g.unsqueeze(0), {9})", "torch::upsample_nearest2d(image, {8, 8})",
               "torch::upsample_bilinear2d(image, {8, 8}, false)", "torch::upsample_bicubic2d(image, {8, 8}, false)"]
  - names: [reflection_pad2d, replication_pad2d, scaled_dot_product_attention]
    dtype: same
    shape: leading
    examples: ["torch::reflection_pad2d(image, {1, 1, 1, 1})", "torch::replication_pad2d(image, {1, 1, 1, 1})",
               "torch::scaled_dot_product_attention(image, image, image)"]
  - names: [grid_sample, grid_sampler, pixel_shuffle, avg_pool3d, max_pool3d, upsample_linear1d,
            upsample_nearest3d, reflection_pad1d, replication_pad1d]
    dtype: same
    examples: ["F::grid_sample(image, g.view({1, 3, 4, 2}), F::GridSampleFuncOptions().align_corners(true))",
               "torch::grid_sampler(image, g.view({1, 3, 4, 2}), 0, 0, true)",
               "torch::pixel_shuffle(g.view({1, 4, 2, 3}), 2)", "torch::avg_pool3d(image, 1)",
               "torch::max_pool3d(image, 1)",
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

  # Other names and rarer functions, element by element.
  - names: [absolute, sgn, fix, special_round]
    dtype: same
    shape: same
    layout: preserve
    examples: ["torch::$(g)", "torch::$(d.t())"]
  - names: [acosh, arccos, arccosh, arcsin, arcsinh, arctan, arctanh, angle, deg2rad, rad2deg, i0, sinc]
    dtype: float
    shape: same
    layout: preserve
    examples: ["torch::$(g)", "torch::$(n)"]
  - names: [polygamma, special_polygamma]
    dtype: float
    shape: same
    layout: preserve
    examples: ["torch::$(1, g)", "torch::$(1, n)"]
  - names: [mvlgamma, special_multigammaln]
    dtype: float
    shape: same
    examples: ["torch::$(g + 1, 1)", "torch::$(n, 1)"]
  - names: [arctan2, copysign, xlogy]
    dtype: float
    shape: broadcast
    layout: preserve
    examples: ["torch::$(g, d[0])", "torch::$(n, n)"]
  - names: [hypot, logaddexp, logaddexp2, nextafter, igamma, igammac, floor_divide, rsub]
    dtype: promote
    shape: broadcast
    layout: preserve
    examples: ["torch::$(g, d[0])"]
  - names: [heaviside]
    dtype: same
    shape: broadcast
    layout: preserve
    examples: ["torch::$(g, x[0])", "torch::$(n, n)"]
  - names: [float_power]
    returns: float64
    shape: broadcast
    examples: ["g.$(2)", "n.$(x[0])"]
  - names: [ldexp, complex, polar]
    shape: broadcast
    examples: ["torch::$(g, x[0])"]
  - names: [gcd, lcm, bitwise_left_shift, bitwise_right_shift]
    dtype: promote
    shape: broadcast
    graph: false
    examples: ["torch::$(n, n[0].to(torch::kInt))"]
  - names: [greater, greater_equal, less, less_equal, not_equal]
    dtype: bool
    graph: false
    shape: broadcast
    layout: preserve
    examples: ["g.$(d[0])", "n.$(2)"]
  - names: [isclose]
    dtype: bool
    shape: broadcast
    graph: false
    examples: ["g.$(x[0])"]
  - names: [isneginf, isposinf, isreal, signbit]
    dtype: bool
    shape: same
    graph: false
    examples: ["g.$()"]
  - names: [isin]
    dtype: bool
    graph: false
    examples: ["torch::$(n, labels)", "torch::$(2, n)"]
  - names: [fliplr, flipud, msort]
    dtype: same
    shape: same
    examples: ["g.$()", "n.t().$()"]
  - names: [logcumsumexp]
    dtype: same
    shape: same
    examples: ["g.$(1)"]
  - names: [renorm]
    dtype: same
    shape: same
    examples: ["g.$(2, 0, 1)"]
  - names: [poisson, rrelu]
    dtype: same
    shape: same
    examples: ["torch::$(g)", "torch::$(d)"]
  - names: [binomial]
    dtype: same
    examples: ["torch::$(d.round(), d)"]
  - names: [cummax, cummin]
    dtype: same
    shape: same
    indices: true
    examples: ["std::get<0>(g.$(1))", "std::get<1>(g.$(1))"]
  - names: [frexp]
    shape: same
    examples: ["std::get<0>(g.$())", "std::get<1>(g.$())"]

  # More writes into a copy, or in place.
  - names: [cauchy, exponential, log_normal, random]
    dtype: same
    shape: same
    examples: ["d.clone().$_()", "at::$(x)"]
  - names: [geometric, fill_diagonal]
    dtype: same
    shape: same
    examples: ["d.clone().$_(0.5)"]
  - names: [put, index_reduce, scatter_reduce, embedding_renorm]
    dtype: same
    shape: same
    examples: ["x.put(labels, g[0].slice(0, 0, 4))", "x.index_reduce(0, labels, g, \"amax\")",
               "x.scatter_reduce(1, labels.unsqueeze(1), g, \"sum\")", "at::embedding_renorm(d, labels, 1, 2)"]
  - names: [select_scatter, slice_scatter, diagonal_scatter, as_strided_scatter]
    dtype: same
    shape: same
    examples: ["x.select_scatter(g[0], 0, 1)", "x.slice_scatter(g)", "x.diagonal_scatter(g.diagonal())",
               "x.as_strided_scatter(g[0], {6}, {1})"]

  # More factories.
  - names: [empty_strided]
    dtype: default
    shape: size
    graph: false
    examples: ["torch::$({2, 3}, {1, 2})", "torch::$({2}, {1}, torch::kDouble)"]
  - names: [empty_permuted]
    dtype: default
    shape: size
    graph: false
    examples: ["torch::$({2, 3}, {1, 0})"]
  - names: [new_empty_strided]
    dtype: same
    shape: size
    graph: false
    examples: ["g.$({2, 3}, {1, 2})"]
  - names: [kaiser_window, fft_fftfreq, fft_rfftfreq]
    dtype: default
    graph: false
    examples: ["torch::$(8)", "torch::fft::fftfreq(8, torch::kDouble)"]
  - names: [range]
    dtype: default
    graph: false
    examples: ["torch::$(0, 3, 1)"]
  - names: [tril_indices, triu_indices]
    dtype: long
    graph: false
    examples: ["torch::$(3, 3)", "torch::$(3, 3, 0, torch::kInt)"]

  # More views, and their copying forms.
  - names: [alias, lift_fresh]
    dtype: same
    storage: view
    shape: same
    layout: preserve
    examples: ["at::$(g)"]
  - names: [adjoint, mH, mT, matrix_H, numpy_T]
    dtype: same
    storage: view
    examples: ["g.$()"]
  - names: [as_strided, unflatten, linalg_diagonal]
    dtype: same
    storage: view
    examples: ["g.as_strided({2, 2}, {1, 2})", "g.unflatten(1, {2, 3})", "torch::linalg_diagonal(g)"]
  - names: [slice_inverse]
    some-releases: true
    dtype: same
    storage: view
    examples: ["x.slice(0, 1).$(x, 0, 1)"]
  - names: [hsplit, vsplit, dsplit]
    dtype: same
    storage: view
    examples: ["g.view({2, 2, 6}).$(2)[1]"]
  - names: [unsafe_chunk, unsafe_split, unsafe_split_with_sizes]
    dtype: same
    storage: view
    examples: ["g.unsafe_chunk(2)[1]", "g.unsafe_split(2)[1]", "g.unsafe_split_with_sizes({1, 3})[1]"]
  - names: [conj, conj_physical, resolve_conj, resolve_neg, positive, lift]
    dtype: same
    storage: unknown
    shape: same
    examples: ["at::$(x)", "at::$(z)"]
  - names: [atleast_1d, atleast_2d, atleast_3d]
    dtype: same
    storage: unknown
    examples: ["torch::$(g)", "torch::$(d.sum())"]
  - names: [sum_to_size]
    storage: unknown
    examples: ["g.$({1, 6})", "n.$({4, 6})"]
  - names: [meshgrid]
    dtype: same
    storage: unknown
    examples: ["torch::$({x[0], x[1]})[1]"]
  - names: [alias_copy, detach_copy, lift_fresh_copy]
    dtype: same
    shape: same
    examples: ["at::$(g)"]
  - names: [as_strided_copy, diagonal_copy, expand_copy, permute_copy, select_copy, slice_copy, squeeze_copy, t_copy,
            transpose_copy, unfold_copy, unsqueeze_copy, view_copy]
    dtype: same
    examples: ["at::as_strided_copy(g, {2}, {2})", "at::diagonal_copy(g)", "at::expand_copy(g[0], {2, 6})",
               "at::permute_copy(g, {1, 0})", "at::select_copy(g, 0, 1)", "at::slice_copy(g)", "at::squeeze_copy(g)",
               "at::t_copy(g)", "at::transpose_copy(g, 0, 1)", "at::unfold_copy(g, 0, 2, 1)",
               "at::unsqueeze_copy(g, 0)", "at::view_copy(g, {24})"]

  # More reductions and searches.
  - names: [nanmedian, mode]
    dtype: same
    shape: reduce
    indices: true
    examples: ["std::get<0>(g.$(1))", "std::get<1>(g.$(0, true))"]
  - names: [kthvalue]
    dtype: same
    shape: reduce
    indices: true
    examples: ["std::get<0>(g.$(2))", "std::get<1>(g.$(2, 0, true))"]
  - names: [aminmax, std_mean, var_mean]
    dtype: same
    shape: reduce
    examples: ["std::get<0>(torch::$(g))", "std::get<1>(torch::$(d))"]
  - names: [frobenius_norm, special_logsumexp]
    dtype: float
    shape: reduce
    examples: ["torch::$(g, at::IntArrayRef{1})"]
  - names: [nuclear_norm, norm_except_dim, pdist, diagflat, diag_embed]
    dtype: same
    examples: ["torch::$(g)", "torch::$(d)"]
  - names: [nanquantile]
    dtype: same
    examples: ["g.$(0.5)"]
  - names: [dist]
    dtype: promote
    examples: ["g.$(d)"]
  - names: [cov, corrcoef, trapezoid, trapz, cumulative_trapezoid]
    dtype: float
    examples: ["torch::$(g)", "torch::$(n)"]
  - names: [diff]
    dtype: promote
    storage: unknown
    examples: ["g.$()", "n.$(0)"]
  - names: [segment_reduce]
    dtype: same
    examples: ["torch::$(g, \"sum\", torch::tensor({1, 3}))"]
  - names: [nonzero_static]
    dtype: long
    graph: false
    examples: ["g.$(3)"]
  - names: [bucketize, searchsorted, bincount]
    graph: false
    examples: ["torch::bucketize(g, x[0])", "torch::searchsorted(x[0], g)", "labels.bincount()"]
  - names: [unique_consecutive, unique_dim, unique_dim_consecutive]
    graph: false
    examples: ["std::get<0>(torch::$(n, 0))", "std::get<2>(torch::$(n, 0))"]
  - names: [histogram, histc]
    dtype: same
    graph: false
    examples: ["std::get<0>(d.histogram(3))", "std::get<1>(d.histogram(3))", "g.histc()"]
  - names: [hash_tensor]
    some-releases: true
    graph: false
    examples: ["torch::$(n)"]

  # More copies and products.
  - names: [block_diag, column_stack, dstack, row_stack]
    dtype: promote
    examples: ["torch::$({g, d})"]
  - names: [cartesian_prod, flatten_dense_tensors]
    dtype: promote
    storage: unknown
    examples: ["torch::$({g[0], x[0]})", "torch::$({d[0]})"]
  - names: [pad_sequence]
    dtype: same
    examples: ["at::$({d, d})"]
  - names: [combinations, take_along_dim]
    dtype: same
    examples: ["torch::combinations(g[0])", "g.take_along_dim(labels)"]
  - names: [vander, linalg_vander]
    dtype: sum
    examples: ["torch::$(d[0])", "torch::$(labels.to(torch::kInt))"]
  - names: [kron, ger]
    dtype: promote
    examples: ["torch::$(g[0], d[0])"]
  - names: [addr]
    dtype: promote
    examples: ["square.$(x[0].slice(0, 2), d[0].slice(0, 2))"]
  - names: [inner, vdot, linalg_vecdot]
    dtype: same
    examples: ["torch::$(g[0], x[0])"]
  - names: [addbmm, addmv, tensordot]
    dtype: same
    examples: ["square.addbmm(g.unsqueeze(0), x.t().unsqueeze(0))", "square[0].addmv(g, x[0])",
               "torch::tensordot(g, x, {1}, {1})"]
  - names: [chain_matmul, linalg_multi_dot]
    dtype: same
    examples: ["torch::$({square, x})"]
  - names: [linalg_matmul]
    dtype: same
    shape: matmul
    examples: ["torch::$(square, x)", "torch::$(d, d[0])"]

  # More of the functions behind layers.
  - names: [batch_norm, instance_norm]
    dtype: same
    shape: same
    examples: ["torch::$(g.view({2, 2, 6}), {}, {}, {}, {}, true, 0.1, 1e-5, false)"]
  - names: [rms_norm]
    some-releases: true
    dtype: same
    shape: same
    examples: ["torch::$(g, {6})"]
  - names: [channel_shuffle, local_response_norm]
    dtype: same
    shape: same
    examples: ["torch::channel_shuffle(g.view({1, 4, 6}), 2)", "F::local_response_norm(image, 2)"]
  - names: [feature_alpha_dropout, dropout2d, dropout3d]
    dtype: same
    storage: unknown
    shape: same
    examples: ["torch::feature_alpha_dropout(g, 0.5, false)", "F::dropout2d(image)", "F::dropout3d(volume)"]
  - names: [convolution, conv_transpose3d, conv_tbc, bilinear]
    dtype: same
    examples: ["torch::convolution(image, g.view({1, 1, 4, 6}), {}, {1, 1}, {0, 0}, {1, 1}, false, {0, 0}, 1)",
               "torch::conv_transpose3d(volume, volume)",
               "torch::conv_tbc(g.view({4, 1, 6}), x.view({1, 6, 4}), square[0])",
               "torch::bilinear(square, x, x.view({1, 4, 6}))"]
  - names: [adaptive_avg_pool3d]
    dtype: same
    examples: ["torch::$(volume, {1, 2, 2})"]
  - names: [adaptive_max_pool1d, adaptive_max_pool2d, adaptive_max_pool3d, max_pool1d_with_indices,
            max_pool2d_with_indices, max_pool3d_with_indices]
    dtype: same
    indices: true
    examples: ["std::get<0>(torch::adaptive_max_pool1d(g, 2))",
               "std::get<1>(torch::adaptive_max_pool2d(image, {2, 2}))", "std::get<0>(torch::adaptive_max_pool3d(volume, {1, 1, 1}))",
               "std::get<0>(torch::max_pool1d_with_indices(g, 2))",
               "std::get<1>(torch::max_pool2d_with_indices(image, 2))",
               "std::get<0>(torch::max_pool3d_with_indices(volume, 2))"]
  - names: [fractional_max_pool2d, fractional_max_pool3d]
    dtype: same
    indices: true
    examples: ["std::get<1>(torch::fractional_max_pool2d(image, {2, 2}, {2, 2}, torch::rand({1, 1, 2})))",
               "F::fractional_max_pool3d(volume, F::FractionalMaxPool3dFuncOptions(1).output_size(1))"]
  - names: [lp_pool1d, lp_pool2d]
    dtype: float
    examples: ["F::lp_pool1d(g, F::LPPool1dFuncOptions(2, 2))", "F::lp_pool2d(image, F::LPPool2dFuncOptions(2, 2))"]
  - names: [max_unpool2d, max_unpool3d]
    dtype: same
    examples: ["torch::max_unpool2d(image, image.to(torch::kLong), {8, 12})",
               "torch::max_unpool3d(volume, volume.to(torch::kLong), {4, 6, 8}, {2, 2, 2}, {0, 0, 0})"]
  - names: [reflection_pad3d, replication_pad3d]
    dtype: same
    examples: ["torch::$(volume, {1, 1, 1, 1, 1, 1})"]
  - names: [upsample_trilinear3d, pixel_unshuffle, im2col, col2im, affine_grid, affine_grid_generator, grid_sampler_2d,
            grid_sampler_3d]
    dtype: same
    examples: ["torch::upsample_trilinear3d(volume, {4, 4, 4}, false)", "torch::pixel_unshuffle(image, 2)",
               "torch::im2col(image, {2, 2}, {1, 1}, {0, 0}, {1, 1})",
               "torch::col2im(g, {3, 4}, {2, 2}, {1, 1}, {0, 0}, {1, 1})",
               "F::affine_grid(g.view({4, 2, 3}), {4, 1, 2, 2})",
               "torch::affine_grid_generator(g.view({4, 2, 3}), {4, 1, 2, 2}, true)",
               "torch::grid_sampler_2d(image, g.view({1, 3, 4, 2}), 0, 0, true)",
               "torch::grid_sampler_3d(volume, g.view({1, 2, 2, 2, 3}), 0, 0, true)"]
  - names: [embedding_bag]
    examples: ["std::get<0>(torch::$(g, labels, labels))", "std::get<1>(torch::$(g, labels, labels))", "F::$(n % 4, g)"]
  - names: [rnn_relu_cell, rnn_tanh_cell, gru_cell, lstm_cell]
    dtype: same
    examples: ["torch::rnn_relu_cell(x, square, x, square)", "torch::rnn_tanh_cell(x, square, x, square)",
               "torch::gru_cell(x, square, x.repeat({3, 1}), square.repeat({3, 1}))",
               "std::get<1>(torch::lstm_cell(x, {square, square}, x.repeat({4, 1}), square.repeat({4, 1})))"]
  - names: [rnn_relu, rnn_tanh, gru, lstm]
    dtype: same
    examples: ["std::get<0>(torch::rnn_relu(image[0], square.unsqueeze(0), {x, square}, false, 1, 0, false, false, false))",
               "std::get<1>(torch::rnn_tanh(image[0], square.unsqueeze(0), {x, square}, false, 1, 0, false, false, false))",
               "std::get<0>(torch::gru(x.view({4, 1, 6}), g[0].view({1, 1, 6}), nn::GRU(6, 6)->parameters(), true, 1, 0, 0, 0, 0))",
               "std::get<2>(torch::lstm(x.view({4, 1, 6}), g[0].view({1, 1, 1, 6}).repeat({2, 1, 1, 1}).unbind(), nn::LSTM(6, 6)->parameters(), true, 1, 0, 0, 0, 0))"]

  # Complex numbers and Fourier transforms. A complex dtype counts as unknown.
  - names: [real, imag, view_as_real]
    storage: view
    examples: ["torch::$(z)"]
  - names: [view_as_complex]
    storage: view
    examples: ["torch::$(g.view({12, 2}))"]
  - names: [chalf]
    storage: unknown
    shape: same
    examples: ["x.$()"]
  - names: [view_as_real_copy, view_as_complex_copy]
    examples: ["at::view_as_real_copy(z)", "at::view_as_complex_copy(x.view({12, 2}))"]
  - names: [fft_fft, fft_fft2, fft_fftn, fft_ifft, fft_ifft2, fft_ifftn, fft_irfft, fft_irfft2, fft_irfftn, fft_hfft,
            fft_hfft2, fft_hfftn]
    examples: ["torch::$(z)"]
  - names: [fft_rfft, fft_rfft2, fft_rfftn, fft_ihfft, fft_ihfft2, fft_ihfftn]
    examples: ["torch::$(g)", "torch::fft::rfft(d)"]
  - names: [fft_fftshift, fft_ifftshift]
    dtype: same
    shape: same
    examples: ["torch::$(g)", "torch::fft::fftshift(n)"]
  - names: [stft, istft]
    examples: ["torch::stft(g, 4, 1, 4, {}, false, true, true)", "torch::istft(z, 6, 2, 6, {}, false)"]

  # Linear algebra. Where one result holds pivots or a status, no dtype is claimed for any.
  - names: [cholesky_inverse, matrix_exp, linalg_matrix_exp]
    dtype: same
    shape: same
    examples: ["torch::$(square)"]
  - names: [matrix_power, linalg_matrix_power]
    dtype: same
    shape: same
    examples: ["torch::$(square, 2)", "torch::$(square, 1)"]
  - names: [linalg_matrix_sqrth]
    some-releases: true
    dtype: same
    shape: same
    examples: ["torch::$(square)"]
  - names: [logdet, pinverse, linalg_cond, linalg_eigvalsh, linalg_matrix_norm, linalg_pinv, linalg_svdvals]
    dtype: same
    examples: ["torch::$(square)"]
  - names: [cholesky_solve, linalg_solve, linalg_tensorsolve]
    dtype: same
    examples: ["torch::cholesky_solve(x, square)", "torch::linalg_solve(square, x)",
               "torch::linalg_tensorsolve(square, x.select(1, 0))"]
  - names: [linalg_solve_triangular, linalg_tensorinv, ormqr]
    dtype: same
    examples: ["torch::linalg_solve_triangular(square, x, true)", "torch::linalg_tensorinv(square, 1)",
               "torch::ormqr(square, square[0], x)"]
  - names: [orgqr, linalg_householder_product]
    dtype: same
    examples: ["torch::$(square, square[0])"]
  - names: [lu_solve, linalg_lu_solve, linalg_ldl_solve]
    dtype: same
    examples: ["torch::lu_solve(x, square, (labels + 1).to(torch::kInt))",
               "torch::linalg_lu_solve(square, (labels + 1).to(torch::kInt), x)",
               "torch::linalg_ldl_solve(square.detach(), (labels + 1).to(torch::kInt), x)"]
  - names: [slogdet, geqrf, linalg_eigh, linalg_qr, linalg_slogdet]
    dtype: same
    examples: ["std::get<1>(torch::$(square))"]
  - names: [svd, linalg_svd, linalg_lu]
    dtype: same
    examples: ["std::get<1>(torch::$(square))", "std::get<2>(torch::$(square))"]
  - names: [linalg_polar]
    some-releases: true
    dtype: same
    examples: ["std::get<0>(torch::$(square))", "std::get<1>(torch::$(square))"]
  - names: [triangular_solve, lu_unpack]
    dtype: same
    examples: ["std::get<0>(torch::triangular_solve(x, square))",
               "std::get<1>(torch::lu_unpack(square, (labels + 1).to(torch::kInt)))"]
  - names: [linalg_cholesky_ex, linalg_eig, linalg_inv_ex, linalg_ldl_factor, linalg_ldl_factor_ex, linalg_lu_factor,
            linalg_lu_factor_ex]
    examples: ["std::get<0>(torch::$(square))", "std::get<1>(torch::$(square))"]
  - names: [linalg_lstsq, linalg_solve_ex]
    examples: ["std::get<0>(torch::$(square, x))"]
  - names: [linalg_eigvals]
    examples: ["torch::$(square)"]
  - names: [linalg_matrix_rank]
    dtype: long
    graph: false
    examples: ["torch::$(square)"]

  # Special functions.
  - names: [special_digamma, special_entr, special_erf, special_erfc, special_erfcx, special_erfinv, special_exp2,
            special_expit, special_expm1, special_gammaln, special_i0, special_i0e, special_i1, special_i1e,
            special_log1p, special_log_ndtr, special_logit, special_ndtr, special_ndtri, special_psi, special_sinc]
    dtype: float
    shape: same
    layout: preserve
    examples: ["torch::$(g)", "torch::$(n)", "torch::special::erf(d)"]
  - names: [special_airy_ai, special_bessel_j0, special_bessel_j1, special_bessel_y0, special_bessel_y1,
            special_modified_bessel_i0, special_modified_bessel_i1, special_modified_bessel_k0,
            special_modified_bessel_k1, special_scaled_modified_bessel_k0, special_scaled_modified_bessel_k1,
            special_spherical_bessel_j0]
    dtype: float
    graph: false
    shape: same
    layout: preserve
    examples: ["torch::$(g)", "torch::$(n)"]
  - names: [special_xlog1py, special_xlogy, special_zeta]
    dtype: float
    shape: broadcast
    layout: preserve
    examples: ["torch::$(g, d[0])", "torch::$(n, 2)"]
  - names: [special_gammainc, special_gammaincc]
    dtype: promote
    shape: broadcast
    layout: preserve
    examples: ["torch::$(g, d[0])"]
  - names: [special_chebyshev_polynomial_t, special_chebyshev_polynomial_u, special_chebyshev_polynomial_v,
            special_chebyshev_polynomial_w, special_hermite_polynomial_h, special_hermite_polynomial_he,
            special_laguerre_polynomial_l, special_legendre_polynomial_p, special_shifted_chebyshev_polynomial_t,
            special_shifted_chebyshev_polynomial_u, special_shifted_chebyshev_polynomial_v,
            special_shifted_chebyshev_polynomial_w]
    dtype: float
    graph: false
    shape: broadcast
    layout: preserve
    examples: ["torch::$(g, n[0])"]
  - names: [special_softmax, special_log_softmax]
    dtype: same
    shape: same
    examples: ["torch::$(g, 1)", "torch::$(x, 0, torch::kDouble)"]

  # Sparse, nested and quantised tensors, whose memory is not followed.
  - names: [to_sparse, to_sparse_csr, to_sparse_csc, to_dense]
    dtype: same
    storage: unknown
    examples: ["g.$()", "d.to_sparse().$()"]
  - names: [to_sparse_bsr, to_sparse_bsc]
    dtype: same
    storage: unknown
    examples: ["d.$({2, 2})"]
  - names: [coalesce, values, sparse_mask]
    dtype: same
    storage: unknown
    examples: ["g.to_sparse().coalesce()", "g.to_sparse().values()", "g.sparse_mask(x.to_sparse())"]
  - names: [indices, crow_indices, col_indices, ccol_indices, row_indices]
    storage: unknown
    graph: false
    examples: ["g.to_sparse().indices()", "x.to_sparse_csr().crow_indices()", "x.to_sparse_csr().col_indices()",
               "x.to_sparse_csc().ccol_indices()", "x.to_sparse_csc().row_indices()"]
  - names: [crow_indices_copy, col_indices_copy, ccol_indices_copy, row_indices_copy]
    graph: false
    examples: ["at::crow_indices_copy(x.to_sparse_csr())",
               "at::col_indices_copy(x.to_sparse_csr())", "at::ccol_indices_copy(x.to_sparse_csc())",
               "at::row_indices_copy(x.to_sparse_csc())"]
  - names: [values_copy, smm, hspmm, sspaddmm, sparse_sampled_addmm]
    dtype: same
    examples: ["at::values_copy(d.to_sparse_csr())", "torch::smm(d.to_sparse(), d.t())",
               "torch::hspmm(d.to_sparse(), d.t())", "torch::sspaddmm(d.mm(d.t()).to_sparse(), d.to_sparse(), d.t())",
               "torch::sparse_sampled_addmm(d.mm(d.t()).to_sparse_csr(), d, d.t())"]
  - names: [to_padded_tensor, nested_to_padded_tensor]
    dtype: same
    examples: ["at::_nested_tensor_from_tensor_list({d, d}).to_padded_tensor(0)",
               "at::nested_to_padded_tensor(at::_nested_tensor_from_tensor_list({d, d}), 0)"]
  - names: [quantize_per_tensor, quantize_per_tensor_dynamic, quantize_per_channel, int_repr]
    shape: same
    graph: false
    examples: ["torch::quantize_per_tensor(x, 0.1, 0, torch::kQUInt8)",
               "torch::quantize_per_tensor_dynamic(x, torch::kQUInt8, false)",
               "torch::quantize_per_channel(x, d[0], n[0], 1, torch::kQUInt8)", "quantised.int_repr()"]
  - names: [dequantize]
    returns: float32
    storage: unknown
    shape: same
    examples: ["quantised.$()"]
  - names: [q_per_channel_scales, q_per_channel_zero_points]
    storage: unknown
    graph: false
    examples: ["torch::quantize_per_channel(x, d[0], n[0], 1, torch::kQUInt8).$()"]
  - names: [quantized_max_pool1d, quantized_max_pool2d, quantized_max_pool3d, quantized_batch_norm, empty_quantized]
    graph: false
    examples: ["torch::quantized_max_pool1d(quantised[0], 2)",
               "torch::quantized_max_pool2d(quantised, {2, 2}, {2, 2}, {0, 0}, {1, 1})",
               "torch::quantized_max_pool3d(quantised.unsqueeze(0), {1, 2, 2}, {1, 1, 1}, {0, 0, 0}, {1, 1, 1})",
               "torch::quantized_batch_norm(quantised, x[0].slice(0, 5), x[0].slice(0, 5), x[0].slice(0, 5), x[0].slice(0, 5), 0.1, 1, 0)",
               "at::empty_quantized({2}, quantised)"]
  - names: [fake_quantize_per_tensor_affine, fake_quantize_per_channel_affine]
    dtype: same
    shape: same
    examples: ["torch::fake_quantize_per_tensor_affine(g, 0.1, 0, 0, 255)",
               "torch::fake_quantize_per_channel_affine(g, x[0], n[0].to(torch::kInt), 1, 0, 255)"]
  - names: [fake_quantize_per_tensor_affine_cachemask, fake_quantize_per_channel_affine_cachemask]
    shape: same
    examples: ["std::get<0>(torch::fake_quantize_per_tensor_affine_cachemask(g, 0.1, 0, 0, 255))",
               "std::get<1>(torch::fake_quantize_per_channel_affine_cachemask(g, x[0], n[0].to(torch::kInt), 1, 0, 9))"]
  - names: [choose_qparams_optimized]
    graph: false
    examples: ["std::get<0>(torch::$(x[0], 6, 4, 0.5, 8))"]

  # What later releases have dropped.
  - names: [cholesky]
    some-releases: true
    dtype: same
    shape: same
    examples: ["square.$()"]
  - names: [qr]
    some-releases: true
    dtype: same
    examples: ["std::get<1>(g.$())"]
  - names: [rename, refine_names, align_to, align_as]
    some-releases: true
    dtype: same
    storage: view
    examples: ["x.rename({})", "x[0].refine_names(at::Dimname::wildcard())", "x[0][0].align_to(at::DimnameList())",
               "x[0][0].align_as(x[0][1])"]
