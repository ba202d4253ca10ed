# The roles of library types, and what library functions other than tensor operators do.
# A type also matches through its bases. `of` lists the kinds of receiver; without it the
# names are free or static functions, as `outermost namespace or class::name`, where at,
# c10 and caffe2 are all spelled torch. A row of CUDA's runtime serves HIP's too.
types:
  - {kind: tensor, names: [at::Tensor, at::TensorBase, torch::stable::Tensor]}
  - {kind: dtype, names: [c10::ScalarType, caffe2::TypeMeta]}
  - {kind: device, names: [c10::Device, c10::DeviceType, torch::stable::Device]}
  - {kind: options, names: [c10::TensorOptions, at::DeprecatedTypeProperties]}
  - {kind: settings, names: [at::indexing::Slice]}
  - kind: guard
    names: [c10::AutoGradMode, c10::NoGradGuard, c10::InferenceMode, at::ThreadLocalStateGuard,
            at::AutoDispatchBelowAutograd, at::AutoDispatchBelowADInplaceOrView, at::AutoNonVariableTypeMode]
  - {kind: string, names: [std::basic_string, std::basic_string_view, c10::basic_string_view]}
  - {kind: stream, names: [std::ios_base]}
  - kind: list
    names: [std::vector, std::deque, std::list, std::forward_list, std::array, std::queue, std::stack,
            std::priority_queue, std::span, std::initializer_list, c10::ArrayRef, c10::HeaderOnlyArrayRef,
            c10::OptionalArrayRef, c10::IListRef, c10::List, c10::SmallVector, c10::SmallVectorImpl,
            c10::ivalue::TupleElements, torch::jit::slot_list_impl]
  - kind: map
    names: [std::map, std::unordered_map, std::multimap, std::unordered_multimap, c10::Dict, torch::OrderedDict,
            ska::flat_hash_map]
  - {kind: tuple, names: [std::tuple, std::pair, torch::data::Example, torch::OrderedDict::Item, torch::jit::Named]}
  - kind: wrapper
    names: [std::optional, c10::optional, c10::IValue, c10::Scalar, c10::SymInt, c10::ivalue::Tuple,
            c10::intrusive_ptr, c10::impl::ListElementReference, at::indexing::TensorIndex,
            torch::detail::TensorDataContainer, torch::ExpandingArray, std::future, std::variant, c10::variant]
  - kind: function
    names: [std::function, std::_Bind, std::_Bind_result, std::__bind, std::_Mem_fn, std::__mem_fn, c10::function_ref,
            c10::CompileTimeFunctionPointer]
  - kind: pointer
    names: [__gnu_cxx::__normal_iterator, std::__wrap_iter, std::_Deque_iterator, std::_List_iterator,
            std::_List_const_iterator, std::_Rb_tree_iterator, std::_Rb_tree_const_iterator,
            std::__detail::_Node_iterator, std::__detail::_Node_const_iterator, std::reverse_iterator,
            std::move_iterator, std::back_insert_iterator, std::reference_wrapper, torch::data::Iterator,
            torch::jit::slot_iterator_impl, c10::impl::ListIterator, cv::_InputArray]
  - {kind: owner, names: [std::shared_ptr, std::unique_ptr, torch::nn::ModuleHolder]}
  - {kind: module, names: [torch::nn::Module, torch::nn::AnyModule]}
  - {kind: script, names: [torch::jit::Module, torch::jit::Method]}
  - {kind: optimizer, names: [torch::optim::Optimizer, torch::optim::OptimizerParamGroup]}
  - kind: data
    names: [torch::data::datasets::BatchDataset, torch::data::DataLoaderBase,
            torch::data::transforms::BatchTransform]
  - {kind: context, names: [torch::autograd::AutogradContext]}
  - {kind: thread, names: [std::thread, std::jthread]}
  - kind: device-guard
    names: [c10::DeviceGuard, c10::OptionalDeviceGuard, c10::StreamGuard, c10::OptionalStreamGuard,
            c10::cuda::CUDAGuard, c10::cuda::OptionalCUDAGuard, c10::cuda::CUDAStreamGuard,
            c10::cuda::OptionalCUDAStreamGuard, torch::stable::accelerator::DeviceGuard, c10::hip::HIPGuard,
            c10::hip::OptionalHIPGuard, c10::hip::HIPStreamGuard, c10::hip::HIPGuardMasqueradingAsCUDA,
            c10::hip::OptionalHIPGuardMasqueradingAsCUDA, c10::hip::HIPStreamGuardMasqueradingAsCUDA]
  - kind: scope
    names: [c10::AutoFwGradMode, c10::impl::ExcludeDispatchKeyGuard, c10::impl::IncludeDispatchKeyGuard,
            c10::MultiStreamGuard, c10::cuda::CUDAMultiStreamGuard, at::NoTF32Guard, at::NoNamesGuard,
            torch::jit::GraphOptimizerEnabledGuard, torch::autograd::DetectAnomalyGuard]
  - {kind: queue, names: [c10::Stream, c10::cuda::CUDAStream, c10::hip::HIPStream, c10::hip::HIPStreamMasqueradingAsCUDA]}
  - kind: accessor
    names: [at::TensorAccessorBase, at::GenericPackedTensorAccessorBase, torch::headeronly::detail::TensorAccessorBase,
            torch::headeronly::detail::GenericPackedTensorAccessorBase]
  - {kind: compiled, names: [torch::inductor::AOTIModelContainerRunner, torch::inductor::AOTIModelPackageLoader]}
  - {kind: buffer, names: [Eigen::Matrix, Eigen::Array, Eigen::Map]}
  - {kind: extent, names: [cv::Size_, cv::Rect_, cv::Range]}
  - {kind: image, names: [cv::Mat]}

functions:
  - {does: append, of: [list], names: [push_back, emplace_back, push, emplace]}
  - {does: insert, of: [list], names: [insert, push_front, emplace_front, append]}
  - {does: put, of: [map], names: [insert, emplace, try_emplace, insert_or_assign]}
  - {does: element, of: [list, map], names: ["operator[]", at, get]}
  - {does: element, of: [pointer, accessor], names: ["operator[]"]}
  - {does: front, of: [list], names: [front]}
  - {does: any-element, of: [list], names: [top]}
  - {does: back, of: [list], names: [back]}
  - {does: iterate, of: [list, map], names: [begin, end, cbegin, cend, rbegin, rend]}
  - {does: iterate, of: [data], names: [begin]}
  - {does: iterate, names: [std::begin, std::end]}
  - {does: elements, of: [list], names: [data]}
  - {does: elements, names: [std::data]}
  - {does: appender, names: [std::back_inserter]}
  - {does: copy-list, of: [list], names: [vec]}
  - {does: find, of: [map], names: [find]}
  - {does: values, of: [map], names: [values]}
  - {does: remove, of: [list, map], names: [pop_front, pop, erase]}
  - {does: remove-last, of: [list], names: [pop_back]}
  - {does: clear, of: [list, map], names: [clear]}
  - {does: resize, of: [list], names: [resize]}
  - {does: refill, of: [list], names: [assign, fill]}
  - {does: length, of: [list], names: [size]}
  - {does: length, names: [std::size, std::ssize]}
  - {does: is-empty, of: [list, map], names: [empty]}
  - {does: equals, of: [list], names: [equals]}
  - {does: sublist, of: [list], names: [slice]}
  - {does: swap, of: [list, map, tuple, wrapper, owner], names: [swap]}
  - {does: swap, names: [std::swap]}
  - {does: exchange, names: [std::exchange]}
  - {does: reserve, of: [list], names: [reserve]}
  - {does: ignore, of: [list, map], names: [shrink_to_fit, capacity, count, contains, keys]}
  - {does: ignore, of: [map], names: [size]}

  - does: assign
    of: [tensor, dtype, device, options, settings, list, map, tuple, wrapper, function, pointer, owner, script,
         string, module, image, queue, accessor]
    names: ["operator="]
  - {does: emplace, of: [wrapper], names: [emplace]}
  - {does: reset, of: [tensor, wrapper, owner], names: [reset]}
  - does: unwrap
    of: [wrapper]
    names: [value, "operator*", get, toTensor, toTuple, toTupleRef, toList, toListRef, toTensorList,
            toTensorVector, toGenericDict, elements, operator-conversion]
  - {does: unwrap, of: [list], names: [operator-conversion]}
  - {does: unwrap, of: [dtype], names: [toScalarType]}
  - {does: unwrap, of: [device], names: [type]}
  - {does: unwrap, of: [string], names: [c_str, operator-conversion]}
  - {does: unwrap, of: [queue], names: [stream, operator-conversion]}
  - {does: unwrap, of: [accessor], names: [data]}
  - {does: unwrap, of: [script], names: [get_method]}
  - {does: unwrap-or, of: [wrapper], names: [value_or]}
  - {does: arrow, of: [wrapper], names: ["operator->"]}
  - {does: pointee, of: [owner, pointer], names: ["operator->", "operator*", get, operator-conversion]}
  - {does: identity, of: [owner], names: [ptr]}
  - {does: release, of: [owner], names: [release]}
  - does: identity
    names: [std::static_pointer_cast, std::dynamic_pointer_cast, std::make_optional, torch::make_optional,
            std::make_move_iterator, std::next, std::prev, std::mem_fn, torch::typeMetaToScalarType,
            torch::scalarTypeToTypeMeta, TypeMeta::fromScalarType, detail::scalar_type,
            Tuple::create, std::max_element, std::min_element, std::find_if]
  - {does: address-of, names: [std::ref, std::cref, std::addressof]}
  - {does: address-of, of: [module], names: [as, shared_from_this]}
  - {does: advance, of: [pointer], names: ["operator++", "operator--", "operator+", "operator-", "operator+=", "operator-="]}
  - {does: first, of: [tuple], names: [key]}
  - {does: second, of: [tuple], names: [value, "operator*", "operator->"]}
  - {does: make-tuple, names: [std::make_tuple, std::make_pair, std::tie, std::forward_as_tuple]}
  - {does: reorder, names: [std::shuffle, std::reverse, std::rotate]}
  - {does: ignore, names: [torch::clip_grad_norm_, torch::clip_grad_value_]}
  - {does: ignore, of: [module, script], names: [pretty_print]}
  - {does: save, of: [module, script], names: [save]}
  - {does: save, names: [torch::save, torch::pickle_save, jit::pickle_save]}

  - {does: invoke, of: [function], names: ["operator()"]}
  - {does: invoke, names: [std::invoke]}
  - {does: invoke-with-tuple, names: [std::apply]}
  - {does: bind-arguments, names: [std::bind]}
  - {does: spawn, names: [std::async]}
  - {does: defer, names: [torch::make_scope_exit]}
  - {does: for-each, names: [std::for_each, std::any_of, std::all_of, std::none_of, std::count_if]}
  - {does: transform, names: [std::transform, std::copy, std::copy_n, std::move]}
  - {does: copy-some, names: [std::copy_if, std::remove_copy_if, std::reverse_copy, std::sample]}
  - {does: fold, names: [std::accumulate, std::reduce]}
  - {does: generate, names: [std::generate, std::generate_n]}

  - {does: allocate, names: [malloc, calloc, aligned_alloc]}
  - {does: free, names: [free, delete]}
  - {does: bytes, of: [string], names: [data]}
  - {does: compose, names: [std::operator+, torch::str, std::format, fmt::format]}
  - {does: read-bytes, names: [memcpy, memmove, memcmp, memset, fwrite, fread]}
  - {does: read-bytes, of: [stream], names: [write, read]}

  # An image's data members are listed like its methods.
  - {does: grid-rows, of: [image, buffer], names: [rows]}
  - {does: grid-columns, of: [image, buffer], names: [cols]}
  - {does: grid-data, of: [image, buffer], names: [data, ptr]}
  - {does: grid-header, of: [image], names: [empty, type, depth, total, elemSize, elemSize1]}
  - {does: grid-header, of: [buffer], names: [size]}
  # These work on the elements, and keep the sizes.
  - {does: use-grid, of: [image], names: [at, setTo]}
  - does: use-grid
    of: [buffer]
    names: ["operator()", "operator[]", "operator<<", "operator+=", "operator-=", "operator/=", coeffRef, row, col,
            block, array, fill]
  - {does: fill-matrix, of: [buffer], names: [resize, setZero, setOnes, setRandom, setIdentity]}
  - {does: transpose-matrix, of: [buffer], names: [transpose, transposeInPlace, adjoint, adjointInPlace]}
  - does: new-matrix
    names: [DenseBase::Zero, DenseBase::Ones, DenseBase::Constant, DenseBase::Random, MatrixBase::Identity,
            Matrix::Zero, Matrix::Ones, Matrix::Constant, Matrix::Random, Matrix::Identity]
  - {does: image-channels, of: [image], names: [channels]}
  - {does: image-size, of: [image], names: [size]}
  - {does: image-step, of: [image], names: [step, step1]}
  - {does: image-is-packed, of: [image], names: [isContinuous]}
  - {does: clone-image, of: [image], names: [clone]}
  - {does: crop-image, of: [image], names: ["operator()"]}
  - {does: crop-columns, of: [image], names: [col, colRange]}
  - {does: share-image, of: [image], names: [row, rowRange, reshape]}
  - {does: blank-image, of: [image], names: [create]}
  - {does: blank-image, names: [Mat::zeros, Mat::ones]}
  - {does: new-image, names: [cv::blobFromImage, cv::blobFromImages]}
  - does: new-image
    names: [cv::getOptimalNewCameraMatrix, cv::initCameraMatrix2D, cv::getRotationMatrix2D, cv::getAffineTransform,
            cv::getPerspectiveTransform, cv::findHomography, cv::findFundamentalMat, cv::findEssentialMat,
            cv::estimateAffine2D, cv::estimateAffinePartial2D, cv::getGaussianKernel, cv::getGaborKernel,
            cv::getStructuringElement]
  - {does: read-image, names: [cv::imread, cv::imdecode]}
  # These compute their second argument from their first, and change no more than their action says.
  - {does: convert-image, of: [image], names: [convertTo]}
  - {does: filter-image, of: [image], names: [copyTo]}
  - {does: filter-image, names: [cv::flip, cv::GaussianBlur, cv::medianBlur, cv::blur, cv::threshold]}
  - {does: recolour-image, names: [cv::cvtColor]}
  - {does: resize-image, names: [cv::resize, cv::warpAffine, cv::warpPerspective, cv::copyMakeBorder, cv::rotate]}

  - {does: is-host, of: [tensor, device, options], names: [is_cpu]}
  - {does: is-accelerator, of: [tensor, device, options], names: [is_cuda]}
  - does: set-device
    names: [cudaSetDevice, cuCtxSetCurrent, torch::set_device, torch::SetDevice, torch::MaybeSetDevice,
            torch::ExchangeDevice, torch::MaybeExchangeDevice, torch::setDeviceIndex, aoti_torch_create_cuda_guard,
            aoti_torch_create_device_guard, aoti_torch_create_cuda_stream_guard]
  - {does: set-device, of: [device-guard], names: [set_device, set_index, reset_device, reset_stream]}
  - {does: current-device, names: [cudaGetDevice, torch::current_device, torch::getDeviceIndex,
                                   torch::getCurrentDeviceIndex]}
  - {does: current-queue, names: [torch::getCurrentCUDAStream, torch::getCurrentHIPStream,
                                  torch::getCurrentHIPStreamMasqueradingAsCUDA]}
  - {does: default-queue, names: [torch::getDefaultCUDAStream, torch::getDefaultHIPStream,
                                  torch::getDefaultHIPStreamMasqueradingAsCUDA]}
  - does: current-handle
    names: [torch::getCurrentCUDABlasHandle, torch::getCurrentCUDABlasLtHandle, torch::getCurrentCUDASparseHandle,
            torch::getCurrentCUDASolverDnHandle, torch::getCudnnHandle, torch::getMiopenHandle]
  - {does: check-launch, names: [cudaGetLastError, cudaPeekAtLastError]}
  - {does: launch, names: [cudaLaunchKernel, cudaLaunchCooperativeKernel]}
  - {does: launch-configured, names: [cudaLaunchKernelEx, cudaLaunchKernelExC]}
  - {does: launch-by-driver, names: [cuLaunchKernel, cuLaunchCooperativeKernel, cudaModuleLaunchKernel]}
  - does: transfer
    names: [cudaMemcpy, cudaMemcpyAsync, cudaMemcpy2D, cudaMemcpy2DAsync, cudaMemcpyPeer, cudaMemcpyPeerAsync,
            cudaMemcpyToSymbol, cudaMemcpyToSymbolAsync, cudaMemcpyFromSymbol, cudaMemcpyFromSymbolAsync, cudaMemset,
            cudaMemsetAsync, cudaMemset2D, cudaMemset2DAsync]
  - {does: use-event, names: [cudaEventRecord, cudaEventRecordWithFlags, cudaStreamWaitEvent]}
  - does: synchronise
    names: [cudaDeviceSynchronize, cudaThreadSynchronize, cudaStreamSynchronize, cudaEventSynchronize,
            torch::synchronize, torch::device_synchronize, torch::stream_synchronize, torch_cuda_stream_synchronize]
  - {does: synchronise, of: [queue], names: [synchronize]}
  - does: claim-memory
    names: [cudaMalloc, cudaMallocAsync, cudaMallocHost, cudaMallocManaged, cudaMallocPitch, cudaMallocArray,
            cudaHostAlloc, cudaHostMalloc, cudaHostRegister]
  # The others whose failure spoils what follows. Those that release something or only ask a question are left out.
  - does: call-runtime
    names: [cudaHostGetDevicePointer, cudaGetSymbolAddress,
            cudaStreamCreate, cudaStreamCreateWithFlags, cudaStreamCreateWithPriority, cudaEventCreate,
            cudaEventCreateWithFlags, cudaCreateTextureObject, cudaFuncSetAttribute, cudaIpcGetMemHandle,
            cudaIpcOpenMemHandle, cudaStreamBeginCapture, cudaStreamEndCapture, cudaGraphInstantiate, cudaGraphLaunch,
            cudaLaunchHostFunc]
  # pybind11's and the dispatcher's ways to hand a function to Python.
  - {does: bind, of: [other], names: [def, def_static, impl, op]}
  - {does: check-range, names: [torch::canUse32BitIndexMath]}

  - {does: strides, of: [tensor], names: [stride, strides]}
  - {does: is-contiguous, of: [tensor], names: [is_contiguous]}
  - {does: ask-storage, of: [tensor], names: [storage, is_view]}
  - does: ask-layout
    of: [tensor]
    names: [sym_stride, sym_strides, sym_is_contiguous, is_contiguous_or_false, is_non_overlapping_and_dense,
            suggest_memory_format, unsafeGetTensorImpl]
  - {does: measure, of: [tensor], names: [sym_size, sym_sizes, sym_numel]}
  - {does: count-bytes, of: [tensor], names: [nbytes]}
  - {does: get-handle, of: [tensor], names: [get]}
  - {does: get-device, names: [torch::device_of]}
  - {does: item, of: [tensor], names: [item]}
  - {does: test-dtype, of: [tensor], names: [is_floating_point]}
  - {does: test-dtype, names: [torch::is_floating_point, torch::isFloatingType]}
  - {does: size, of: [tensor], names: [size]}
  - {does: size, names: [torch::size]}
  - {does: sizes, of: [tensor], names: [sizes]}
  - {does: same-sizes, of: [tensor], names: [is_same_size]}
  - {does: same-sizes, names: [torch::is_same_size]}
  - {does: rank, of: [tensor], names: [dim, ndimension]}
  - {does: count, of: [tensor], names: [numel]}
  - {does: count, names: [torch::numel]}
  - {does: get-dtype, of: [tensor], names: [dtype, scalar_type]}
  - {does: name-dtype, names: [TypeMeta::Make]}
  - {does: get-device, of: [tensor], names: [device]}
  - {does: get-options, of: [tensor], names: [options, type]}
  - {does: option-dtype, of: [options], names: [scalarType, typeMeta]}
  - {does: unwrap, of: [options], names: [operator-conversion]}
  - {does: is-defined, of: [tensor], names: [defined]}
  - {does: is-defined, of: [wrapper, owner], names: [has_value]}
  - {does: to-plain, of: [wrapper], names: [toInt, toDouble, toBool, toStringRef]}
  - {does: needs-grad, of: [tensor], names: [requires_grad]}
  - {does: set-option, of: [options], names: [dtype, device, requires_grad, layout, pinned_memory, memory_format]}
  - {does: set-option, names: [torch::dtype, torch::device, torch::requires_grad]}
  - {does: expose-data, of: [tensor], names: [data_ptr, mutable_data_ptr, const_data_ptr, accessor, packed_accessor32,
                                              packed_accessor64]}
  - {does: set-data, of: [tensor], names: [set_data]}
  - {does: set-storage, of: [tensor], names: [set_, resize_as_]}
  - {does: set-sizes, of: [tensor], names: [resize_]}
  - {does: load-file, names: [torch::load]}
  - {does: set-default-dtype, names: [torch::set_default_dtype]}
  - {does: autocast, names: [torch::set_autocast_enabled, torch::set_enabled, torch::set_cpu_enabled]}
  - {does: get-default-dtype, names: [torch::get_default_dtype, torch::get_default_dtype_as_scalartype]}

  - {does: backward, of: [tensor], names: [backward]}
  - {does: backward, names: [torch::backward]}
  - {does: grad, names: [torch::grad]}
  - {does: read-grad, of: [tensor], names: [grad]}
  - {does: inspect-grad, of: [tensor], names: [retain_grad, register_hook, grad_fn]}
  - {does: change-grad, of: [tensor], names: [mutable_grad]}
  - {does: set-requires-grad, of: [tensor], names: [requires_grad_, set_requires_grad]}
  - {does: detach-in-place, of: [tensor], names: [detach_]}
  - {does: detach-in-place, names: [torch::detach_]}
  - {does: set-grad-mode, names: [GradMode::set_enabled, ThreadLocalState::setThreadLocalState]}
  - {does: get-grad-mode, names: [GradMode::is_enabled]}
  - {does: non-differentiable, of: [context], names: [mark_non_differentiable]}
  - {does: ignore, of: [context], names: [save_for_backward, mark_dirty, set_materialize_grads]}

  - {does: step, of: [optimizer], names: [step]}
  - {does: optimised, of: [optimizer], names: [params]}
  - {does: zero-grad, of: [optimizer, module], names: [zero_grad]}

  - {does: set-mode, of: [module, script], names: [train]}
  - {does: evaluate, of: [module, script], names: [eval]}
  - {does: get-mode, of: [module, script], names: [is_training]}
  - {does: forward, of: [module, script], names: [forward, "operator()", run_method]}
  - {does: move-module, of: [module, script], names: [to]}
  - {does: register-module, of: [module], names: [register_module, replace_module]}
  - {does: register-parameter, of: [module, script], names: [register_parameter]}
  - {does: register-buffer, of: [module], names: [register_buffer]}
  - {does: add-child, of: [module], names: [push_back, append]}
  - {does: add-children, of: [module], names: [extend, insert, update]}
  - {does: child, of: [module], names: ["operator[]", at, ptr, get]}
  - {does: children, of: [module], names: [begin, end, children, named_children]}
  - {does: descendants, of: [module], names: [modules, named_modules]}
  - {does: for-modules, of: [module], names: [apply]}
  - {does: parameters, of: [module, script], names: [parameters]}
  - {does: named-parameters, of: [module, script], names: [named_parameters]}
  - {does: load-script, names: [jit::load]}
  - {does: freeze-script, names: [jit::freeze, jit::optimize_for_inference]}
  - {does: run-compiled, of: [compiled], names: [run, boxed_run, run_with_cuda_stream]}
  - {does: map-dataset, of: [data], names: [map]}
  - {does: all-examples, of: [data], names: [images, targets]}
  - {does: make-loader, names: [torch::make_data_loader]}

# The tensors of one example of each of the library's datasets.
datasets:
  - names: [MNIST]
    example: [{dtype: float32, sizes: [1, 28, 28], all: images}, {dtype: int64, sizes: [], all: targets}]
