# Yes-or-no properties, and the rules for arguments that hold indices. Operators and losses go by
# their unqualified names, modules and optimizers without `Impl`, and types by qualified name.
traits:
  # A copy keeps its operand's order of dimensions in memory.
  - is: pointwise
    names: [clone, to, toType, type_as, cpu, cuda, abs, neg, relu, sign, ceil, floor, round, trunc, square, exp, log,
            log1p, sqrt, rsqrt, sin, cos, tanh, sigmoid, add, sub, mul, div, clamp, clip, clamp_min, clamp_max,
            zeros_like, ones_like, empty_like, eq, ne, lt, gt, "operator==", "operator!=", "operator<", "operator>",
            "operator+", "operator-", "operator*", "operator/"]
  # It picks elements, so a write to a copy that it returns was meant for the operand.
  - is: gathers
    names: [index, index_select, gather, masked_select, take]
  # Along the first dimension, it takes records from a table.
  - {is: looks-up, names: [index_select]}
  # It inverts a square matrix, which is most often a small one.
  - {is: inverts, names: [inverse, linalg_inv]}
  # It makes room for values that are written later.
  - {is: blank, names: [empty, zeros, full, new_empty, new_zeros, new_full]}
  # Each of the operand's values is in the result, and no other.
  - is: keeps-values
    names: [clone, detach, data, contiguous, to, toType, cpu, cuda, view, view_as, reshape, flatten, squeeze,
            unsqueeze, t, transpose, permute, expand, repeat, flip]
  # It keeps a tensor for its backward pass, which frees it. The arithmetic ones do if both operands are tensors.
  # So do all losses, and all layers with parameters.
  - is: saves
    names: [mm, matmul, relu, tanh, sigmoid, exp, log, sqrt, square, sin, cos, abs, softmax, log_softmax, mul, div,
            "operator*", "operator/", ReLU, Tanh, Sigmoid]
  # What it keeps, if that is known: its result, its first operand, or each operand whose partner needs a gradient.
  # A write to that tensor makes the backward pass throw. Linear and convolution layers keep their input.
  - is: saves-result
    names: [relu, tanh, sigmoid, exp, sqrt, softmax, log_softmax, ReLU, Tanh, Sigmoid]
  - {is: saves-input, names: [log, square, sin, cos, abs, pow, gelu, silu, GELU, SiLU]}
  - {is: saves-other, names: [mm, matmul, mul, "operator*"]}
  # Its elements are whatever the memory held.
  - {is: uninitialised, names: [empty, empty_like, new_empty]}
  # Its in-place form computes with the old values.
  - is: accumulates
    names: [add, sub, mul, div, addcmul, index_add, scatter_add, "operator+", "operator-", "operator*", "operator/"]
  # Its in-place form writes only the elements that its arguments pick.
  - {is: scatters, names: [index_put, index_fill, masked_fill, scatter]}
  # Arithmetic on two quantities of one kind.
  - {is: differences, names: [add, sub, subtract, "operator+", "operator-"]}
  # It takes a score for each class along one dimension.
  - {is: scores, names: [argmax, argmin, softmax, log_softmax, max, topk]}
  # Of a mask, it gives the number of elements that are set.
  - {is: tallies, names: [sum, count_nonzero]}
  # Eigen's functions that treat all positions alike. So does `*`, unless it multiplies two matrices.
  - is: by-coefficient
    names: ["operator=", "operator+=", "operator-=", "operator*=", "operator/=", "operator+", "operator-", "operator*",
            "operator/", "operator<", "operator>", "operator<=", "operator>=", array, matrix, noalias, eval, cast, abs,
            abs2, square, cube, sqrt, rsqrt, exp, log, log1p, pow, sin, cos, tanh, sign, floor, ceil, round, min, max,
            select, cwiseAbs, cwiseAbs2, cwiseSqrt, cwiseInverse, cwiseMin, cwiseMax, cwiseProduct, cwiseQuotient,
            unaryExpr, binaryExpr, sum, mean, norm, squaredNorm, minCoeff, maxCoeff]
  # Dropout as a function, which an argument switches. Without that argument it is on.
  - {is: drops, names: [dropout, dropout2d, dropout3d, feature_dropout]}
  # Losses that take log-probabilities, and those that throw for a target of integers.
  - {is: takes-logs, names: [nll_loss, NLLLoss]}
  - {is: float-target, names: [binary_cross_entropy, BCELoss, binary_cross_entropy_with_logits, BCEWithLogitsLoss]}
  # It throws unless its tensors have one dtype.
  - is: one-dtype
    names: [mm, matmul, bmm, mv, dot, addmm, linear, conv1d, conv2d, conv3d, conv_transpose1d, conv_transpose2d]
  # It throws unless what it writes has the dtype of its first operand.
  - {is: writes-own-dtype, names: [scatter, scatter_add, index_add, index_copy]}
  - {is: softmax, names: [softmax, Softmax]}
  - {is: sigmoid, names: [sigmoid, Sigmoid]}
  # Losses that take logits or log-probabilities.
  - is: rejects-softmax
    names: [cross_entropy, cross_entropy_loss, CrossEntropyLoss, nll_loss, NLLLoss, kl_div, KLDivLoss, ctc_loss,
            CTCLoss, binary_cross_entropy_with_logits, BCEWithLogitsLoss]
  - is: rejects-sigmoid
    names: [binary_cross_entropy_with_logits, BCEWithLogitsLoss, multilabel_soft_margin_loss,
            MultiLabelSoftMarginLoss, cross_entropy, cross_entropy_loss, CrossEntropyLoss]
  # Losses that compare element by element, and broadcast or throw if the shapes differ.
  - is: broadcasts
    names: [mse_loss, MSELoss, l1_loss, L1Loss, smooth_l1_loss, SmoothL1Loss, huber_loss, HuberLoss,
            poisson_nll_loss, PoissonNLLLoss]
  - is: one-shape
    names: [binary_cross_entropy_with_logits, BCEWithLogitsLoss]
  # Layers that `eval()` changes.
  - is: has-mode
    names: [Dropout, Dropout2d, Dropout3d, AlphaDropout, FeatureAlphaDropout, RReLU, BatchNorm1d, BatchNorm2d,
            BatchNorm3d, TransformerEncoderLayer, TransformerEncoder, TransformerDecoderLayer, TransformerDecoder,
            Transformer]
  # Optimizers that remember earlier steps. SGD does too, if it has momentum.
  - {is: stateful, names: [Adam, AdamW, Adagrad, RMSprop, LBFGS]}
  # A guard whose argument says whether to turn grad mode off, and under which tensors get no autograd data at all.
  - {is: inference, names: [InferenceMode, AutoDispatchBelowAutograd, AutoDispatchBelowADInplaceOrView,
                            AutoNonVariableTypeMode]}
  # Transforms of a dataset. They batch its examples, or change each with a function, or change only its first tensor.
  - {is: stacks-examples, names: [Stack]}
  - {is: maps-examples, names: [Lambda]}
  - {is: maps-data, names: [TensorLambda]}
  - {is: normalises, names: [Normalize]}
  # Conversions that name their device.
  - {is: to-host, names: [cpu]}
  - {is: to-accelerator, names: [cuda]}
  # It gives the number of a tensor's or a device's card.
  - {is: numbers-device, names: [get_device, get_device_index, index]}
  # Types whose elements do not die with them.
  - is: borrows
    names: [std::span, std::initializer_list, std::basic_string_view, c10::basic_string_view, c10::ArrayRef,
            c10::HeaderOnlyArrayRef, c10::OptionalArrayRef, c10::IListRef, c10::List, c10::intrusive_ptr, c10::IValue,
            Eigen::Map]
  # Types whose elements move when they grow.
  - {is: reallocates, names: [std::vector]}
  # Containers whose memory is freed with them, and the allocator with which that is so.
  - {is: owns-memory, names: [std::vector, std::array, std::allocator]}
  # Types that do nothing to their tensors but copy them and hand them out, so a safe fix may rest on them.
  - is: only-holds
    names: [std::vector, std::deque, std::list, std::array, std::queue, std::stack, std::map, std::unordered_map,
            std::pair, std::tuple, std::optional, std::initializer_list, std::span, c10::optional, c10::ArrayRef,
            c10::HeaderOnlyArrayRef, c10::IListRef, at::indexing::TensorIndex, torch::data::Example,
            __gnu_cxx::__normal_iterator, std::__wrap_iter, std::reverse_iterator, std::_Deque_iterator,
            std::_List_iterator, std::_List_const_iterator, std::_Rb_tree_iterator, std::_Rb_tree_const_iterator,
            std::__detail::_Node_iterator, std::__detail::_Node_const_iterator]
  # Functions that only give an element or a position of such a type, or its size.
  - {is: only-finds, names: [std::get, std::begin, std::end, std::next, std::prev, std::size, std::empty]}
  # Algorithms that only show such a type's elements to a callback.
  - is: only-visits
    names: [std::for_each, std::accumulate, std::transform, std::min_element, std::max_element, std::any_of,
            std::all_of, std::none_of, std::count_if, std::find_if]
  # LibTorch's functions that only compare or print the values of their tensors.
  - {is: only-reads, names: [equal, allclose, toString, str, torchCheckMsgImpl]}
  # It puts an element into a map even if the key is there already.
  - {is: replaces, names: [insert_or_assign]}
  # Macros of GoogleTest, Catch2, doctest and Boost.Test. The first write a test's head. In a handler, the second show
  # that no throw was expected.
  - is: opens-test
    names: [TEST, TEST_F, TEST_P, GTEST_TEST, GTEST_TEST_F, TYPED_TEST, TYPED_TEST_P, TEST_CASE, TEST_CASE_METHOD,
            TEST_CASE_FIXTURE, TEST_CASE_TEMPLATE, TEMPLATE_TEST_CASE, TEMPLATE_LIST_TEST_CASE,
            TEMPLATE_TEST_CASE_METHOD, SCENARIO, SCENARIO_METHOD, CATCH_TEST_CASE, CATCH_TEST_CASE_METHOD,
            CATCH_TEMPLATE_TEST_CASE, CATCH_SCENARIO, DOCTEST_TEST_CASE, DOCTEST_TEST_CASE_FIXTURE, BOOST_AUTO_TEST_CASE,
            BOOST_FIXTURE_TEST_CASE, BOOST_AUTO_TEST_CASE_TEMPLATE, BOOST_DATA_TEST_CASE]
  - is: fails-test
    names: [FAIL, GTEST_FAIL, ADD_FAILURE, GTEST_SKIP, FAIL_CHECK, SKIP, CATCH_FAIL, BOOST_FAIL, BOOST_ERROR,
            EXPECT_NO_THROW, ASSERT_NO_THROW, CHECK_NOTHROW, REQUIRE_NOTHROW, BOOST_CHECK_NO_THROW,
            BOOST_REQUIRE_NO_THROW]

# `argument` is the parameter that holds the indices, and `dtypes` are those that some supported version takes.
# `bound` is what they count: positions in `dim`, the `rows` of a table, `classes`, or a dimension from
# either end (`wrapped`). test/Model runs each example with `$index` in each dtype.
indices:
  - names: [index_select, index_add]
    argument: index
    dtypes: [int64, int32]
    bound: dim
    examples: ["x.index_select(0, $index)", "x.index_add(0, $index, x)"]
  - names: [gather, scatter, scatter_add]
    argument: index
    dtypes: [int64, int32]
    int32-since: "2.8"
    bound: dim
    examples: ["x.gather(0, $index.view({2, 2}))", "x.scatter(0, $index.view({2, 2}), x)",
               "x.scatter_add(0, $index.view({2, 2}), x)"]
  - names: [index_copy]
    argument: index
    dtypes: [int64]
    bound: dim
    examples: ["x.index_copy(0, $index, x)"]
  - names: [index_fill, take]
    argument: index
    dtypes: [int64]
    examples: ["x.index_fill(0, $index, 1)", "x.take($index)"]
  - names: [index, index_put]
    argument: indices
    dtypes: [int64, int32, uint8, bool]
    bound: wrapped
    examples: ["x.index({$index})", "x.clone().index_put_({$index}, x[0])"]
  - names: [masked_fill, masked_select]
    argument: mask
    dtypes: [bool]
    examples: ["x.masked_fill($index.view({4, 1}), 1)", "x.masked_select($index.view({4, 1}))"]
  - names: [embedding, Embedding]
    argument: indices
    dtypes: [int64, int32]
    bound: rows
    examples: ["torch::embedding(x, $index)", "F::embedding($index, x)", "nn::Embedding(4, 2)($index)"]
  - names: [one_hot]
    argument: self
    dtypes: [int64]
    bound: classes
    examples: ["torch::one_hot($index, 4)", "F::one_hot($index, 4)"]
  - names: [cross_entropy, cross_entropy_loss, CrossEntropyLoss, nll_loss, NLLLoss]
    argument: target
    dtypes: [int64, uint8]
    bound: classes
    examples: ["F::cross_entropy(x, $index)", "torch::nll_loss(x, $index)", "nn::NLLLoss()(x, $index)"]
  - names: [multi_margin_loss, MultiMarginLoss]
    argument: target
    dtypes: [int64]
    bound: classes
    examples: ["F::multi_margin_loss(x, $index)"]
