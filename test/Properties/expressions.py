"""The tensor expressions that the soundness test draws from.

Every dimension has four elements, so any two tensors broadcast, and a kind and a rank are enough to keep nearly all
programs valid. They are no oracle: a mistake here only makes a program throw.
"""

from typing import NamedTuple


class Form(NamedTuple):
    """`$a` is the first operand, `$b` any tensor of those kinds, and `$c` one that also has the rank of `$a`."""

    kinds: str  # Of the operands: f for floating, i for integral, b for bool.
    ranks: str  # Of `$a`.
    kind: str  # Of the result: also `=` for that of `$a`, and `^` for the highest among the operands.
    rank: str  # Of the result: also `=`, `^`, and `-` or `+` for one less or more than `$a`.
    text: str  # With `<[one|other]>` for a choice, and the keys of MACROS.


MACROS = {
    "@float": "torch::<[kFloat|kDouble]>",
    "@int": "torch::<[kLong|kInt|kByte]>",
    "@scalar": "<[2|2.5|0.5f|int64_t{3}|true]>",
    "@number": "<[2|2.5|0.5f|int64_t{3}]>",
    "@indices": "torch::tensor({3, 0, 1, 2})",
    "@grad": "torch::<[requires_grad()|dtype(@float).requires_grad(true)]>",
}


def forms(table: str) -> list[Form]:
    return [Form(*line.split(maxsplit=4)) for line in table.strip().splitlines()]


# `$shape` is that of the result.
FACTORIES = forms("""
- - f = torch::<[rand|randn|ones|zeros]>($shape<[|, @float]>)
- - f = torch::<[rand|randn|ones]>($shape, @grad)
- - f = torch::rand($shape, @grad) * 2
- - f = torch::rand($shape, @grad).<[exp|clone|sigmoid]>()
- - f = torch::full($shape, <[1.5|2, @float]>)
- - i = torch::full($shape, <[2|2.5, @int]>)
- - i = torch::randint(1, 4, $shape<[|, @int]>)
- - b = torch::<[rand($shape) > 0.5|full($shape, true)|ones($shape, torch::kBool)]>
- - f 0 <[torch::tensor(1.5|at::tensor(1.5).sum(|torch::scalar_tensor(2|torch::tensor(2, @float]>)
- - i 0 torch::tensor(2<[|, @int]>)
- - f 1 <[torch|at]>::tensor({1.0, 2.0, 3.0, 4.0})
- - i 1 <[torch|at]>::tensor({1, 2, 3, 1})
- - f 1 torch::<[arange(4.0)|arange(0, 1, 0.25)|linspace(1, 2, 4)|hann_window(4)|arange(4, @float)]>
- - i 1 torch::<[arange(1, 5)|randperm(4)|arange(1, 5, @int)]>
- - f 2 torch::eye(4<[|, @float|, @grad]>)
""")

# Results that may share the storage of `$a`, and may be written wherever it may.
ALIASES = forms("""
fib 012 = = $a
fib 012 = = $a.<[detach|data|variable_data|contiguous|cpu|squeeze|alias]>()
fib 012 = = $a.<[view_as|reshape_as|expand_as]>($c)
fib 012 = = $a.<[unsqueeze(0).squeeze(0)|unsqueeze(-1).select(-1, 0)|index({Ellipsis})|index({None})[0]]>
fib 12  = - $a<[[1]|[-1]|.select(-1, 2)|.index({0})|.index({Ellipsis, 1})|.narrow(0, 1, 1).squeeze(0)]>
fib 12  = - $a<[[torch::tensor(1)]|.index({torch::tensor(1)})|.index({torch::arange(3).argmax()})]>
fib 12  = = $a.<[slice(0, 0, 4)|narrow(-1, 0, 4)|index({Slice()})|transpose(0, -1)|movedim(0, -1)|t()]>
fib 2   = = $a.<[t()|permute({1, 0})|swapaxes(0, 1)|reshape({2, 8}).reshape({4, 4})|flatten().view({4, 4})]>
fib 2   = = $a.t().<[contiguous()|reshape({4, 4})|ravel().view({4, 4})|contiguous().t()]>
fib 2   = 1 $a.<[diagonal()|flatten().slice(0, 0, 4)|slice(1, 0, 1).reshape(-1)|slice(0, 0, 2).reshape({2, 4})[1]]>
fib 2   = 1 $a.<[slice(0, 0, 4, 2).slice(1, 0, 2)|narrow(1, 0, 1)|narrow(0, 1, 1)]>.<[flatten()|contiguous().view(4)]>
fib 1   = 1 $a.<[reshape({2, 2}).t()|unsqueeze(0).t()|unsqueeze(1).t().contiguous()]>.<[flatten()|reshape(4)]>
fib 0   = 0 $a.<[flatten()[0]|reshape({1, 1}).t().squeeze()|view(1).contiguous()[0]]>
f   012 f = $a.<[to(@float)|toType(@float)|to(torch::kCPU, @float)|to(torch::dtype(@float))|to(torch::kCPU)]>
i   012 i = $a.<[to(@int)|toType(@int)|to(torch::kCPU, @int)]>
f   012 f = $a.<[to($b)|type_as($b)|to($b.options())|to($b.dtype())|to($b.scalar_type())|to($b.device())]>
i   012 i = $a.<[to($b)|type_as($b)|to($b.options())]>
f   012 f = <[torch::dropout($a, 0.5, false)|torch::dropout($a, 0.0, true)|nn::Identity()($a)|nn::Dropout(0.0)($a)]>
f   012 f = <[F::dropout($a, F::DropoutFuncOptions().training(false))|$a.to(torch::MemoryFormat::Preserve)]>
fib 012 = = $a.index({<[true|torch::tensor(true)|None]>})[0]
f   2   f 2 <[nn::Flatten()($a)|torch::einsum("ij->ji", {$a})]>
""")

# Views that LibTorch may refuse to write.
READ_ONLY = forms("""
fib 01  = 2 $a.<[expand|broadcast_to]>({4, 4})
fib 0   = 1 $a.expand({4})<[|.contiguous()|.reshape({4})]>
fib 12  = - $a.<[unbind()[1]|split(1)[2].squeeze(0)|chunk(4)[3].squeeze(0)|tensor_split(4)[0].squeeze(0)]>
f   12  i = $a.to(torch::kFloat).contiguous().view(torch::kInt)
fib 1   = 1 $a.unfold(0, 4, 1)[0]
fib 012 = = torch::broadcast_tensors({$a, $c})[0]
f   012 f = $a.<[detach()|clone().detach()|detach().clone()]>.<[requires_grad_()|set_requires_grad(true)]>
f   012 f = torch::<[zeros|ones|rand]>_like($a, @grad)
""")

COPIES = forms("""
fib 012 = = $a.<[clone()|to($a.dtype(), false, true)|detach().clone()]>
fib 012 = = torch::<[zeros_like($a)|ones_like($a)|full_like($a, 1.5)]>
fib 012 = 1 $a.<[new_zeros({4})|new_ones({4})|new_full({4}, 1.5)]>
fib 012 = 2 torch::ones({4, 4}, $a.<[options()|dtype()|scalar_type()]>)
ib  012 f = $a.to(@float)
fb  012 i = $a.to(@int)
fi  012 b = $a.to(torch::kBool)
fi  012 = = $a.<[abs|neg|relu|sign|square|ceil|floor|round|trunc|nan_to_num]>()
b   012 i = $a.<[square()|cumsum(0)|pow(2)|clamp(0, 1)|clamp_min(0)]>
f   012 f = torch::<[gelu|silu|mish|selu|elu|leaky_relu|hardtanh|softplus|frac|log_sigmoid]>($a)
fib 012 f = $a.<[exp|log1p|sqrt|rsqrt|reciprocal|sin|atan|tanh|sigmoid|erf|logit|lgamma]>()
f   12  f = <[$a.softmax(0)|$a.log_softmax(-1, @float)|F::normalize($a, F::NormalizeFuncOptions().dim(0))]>
fi  12  = = $a.<[cumsum(0)|cumprod(-1)|flip(0)|roll(1)|index_select(0, @indices)|index({@indices})]>
fib 012 ^ ^ <[$a + $b|$a * $b|$a.add($b)|torch::mul($a, $b)|torch::maximum($a, $b)|torch::min($a, $b)]>
fi  012 ^ ^ <[$a - $b|$a.pow($b.abs())|torch::fmin($a, $b)|$a.clamp_min($b)|$a.clamp($b, $b)|$a.sub($b, 2)]>
fi  012 ^ ^ <[$a.remainder($b.abs() + 1)|$a.fmod($b.abs() + 1)|torch::div($a, $b.abs() + 1, "floor")]>
fi  012 ^ ^ $a.addcmul($b, $c)
f   012 f ^ <[$a.addcmul($b, $c, 0.5)|$a.addcdiv($b, $c)|$a.lerp($b.type_as($a), 0.5)]>
fib 012 f ^ <[$a / $b|$a.div($b)|$a.true_divide($b)|torch::atan2($a, $b)]>
fib 012 ^ ^ torch::where(<[$a > 0|$c.to(torch::kBool)|torch::tensor(true)]>, $a, $b)
f   012 f = <[$a * @scalar|@scalar + $a|@number - $a|$a.pow(@number)|torch::pow(@number, $a)|$a % @number]>
i   012 i = <[$a * 2|1 + $a|$a % 3|$a.pow(2)|$a * true|$a.clamp(0, 2)|$a.div(2, "trunc")|torch::where($a > 1, $a, 0)]>
ib  012 f = <[$a * 2.5|0.5f + $a|$a / 2|2 / $a|$a.pow(0.5)|$a.clamp(0.5, 2.5)|torch::where($a > 0, $a, 0.5)]>
b   012 i = <[$a * 2|1 + $a|torch::where($a, 1, 0)]>
b   012 f = torch::where($a, 1.5, <[0|0.5]>)
fib 012 f = $a <[+|*|/]> torch::tensor(2.0<[|, @float]>)
fi  012 = = $a <[+|*]> torch::tensor(2<[|, @int]>)
fib 012 b ^ <[$a > $b|$a == $b|$a.le($b)|$a.logical_and($b)|torch::logical_xor($a, $b)]>
fib 012 b = <[$a > 0|$a != 1.5|$a.isnan()|$a.isfinite()|$a.logical_not()]>
ib  012 ^ ^ <[$a & $b|$a ^ $b|$a.bitwise_or($b)]>
ib  012 = = <[~$a|$a & true]>
fi  012 = 0 $a.<[sum|prod|max|min|median|nansum]>()
b   012 i 0 $a.<[sum|prod|count_nonzero]>()
f   012 f 0 $a.<[mean|norm|amax|std]>()
fib 012 f 0 $a.<[sum|mean|prod]>(@float)
fib 012 b 0 $a.<[any|all]>().to(torch::kBool)
fi  012 i 0 $a.<[argmax|argmin|count_nonzero]>()
fi  12  = - <[$a.sum(0)|$a.amin(-1)|$a.prod(0)|std::get<0>($a.max(0))|std::get<0>($a.median(0))]>
fi  12  = - $a.<[sum(0, true)|amax(0, true)]>.squeeze(0)
f   12  f - $a.<[mean(0)|var(at::IntArrayRef{0})|norm(2, {0})]>
fi  12  f - $a.logsumexp(0)
fi  12  i - <[$a.argmax(0)|std::get<1>($a.min(0))]>
fi  12  = = std::get<0>($a.<[sort()|topk(4)|cummax(0)]>)
fi  12  i = <[$a.argsort()|std::get<1>($a.sort())|std::get<1>($a.topk(4))]>
fib 1   ^ 2 torch::<[stack|vstack]>({$a, $c, $c, $a})
fib 0   ^ 1 torch::<[stack|hstack]>({$a, $c, $c, $a})
fib 12  ^ = torch::<[cat|concat]>({$a.slice(0, 0, 2), $c.slice(0, 2)})
fib 12  = = torch::<[cat({$a})|stack({$a})[0]]>
fib 1   = 2 $a.<[repeat({4, 1})|tile({4, 1})|diag()]>
fib 2   = = $a.<[tril()|triu()|gather(1, @indices.expand({4, 4}))|narrow_copy(0, 0, 4)]>
fib 2   = 1 $a.<[diag()|take(@indices)|index({@indices, @indices})|index({torch::eye(4) > 0})|index({@indices, 0})]>
fi  2   = 0 $a.trace()
fi  1   ^ 2 torch::outer($a, $c)
fi  012 = = $a.masked_fill($c > 0, <[1|1.5|$b.sum()]>)
fi  12  = = $a.<[index_add(0, @indices, $c.type_as($a))|index_copy(0, @indices, $c.type_as($a))]>
fi  12  = = $a.<[index_fill(0, @indices, 1)|index_put({@indices}, $c.type_as($a))]>
f   2   f 2 <[$a.mm($c.to($a))|torch::matmul($a, $c.to($a))|F::linear($a, $c.to($a))|torch::cdist($a, $c.to($a))]>
f   2   f 2 <[torch::addmm($b.to($a), $a, $a)|torch::embedding($a, @indices)|torch::layer_norm($a, {4})]>
f   2   f 1 <[torch::cosine_similarity|torch::pairwise_distance]>($a, $c)
f   1   f 0 <[$a.dot($c.to($a))|$a.matmul($c.to($a))|torch::einsum("i,i", {$a, $c.to($a)})]>
f   012 f 0 <[torch::mse_loss|F::l1_loss|torch::smooth_l1_loss|F::huber_loss|nn::MSELoss()]>($a, $c)
f   2   f 0 <[F::cross_entropy|F::nll_loss|nn::CrossEntropyLoss()]>($a, @indices)
f   012 f ^ $a.to(torch::kHalf) <[+|*]> $b.to(@float)
f   012 f = <[$a.sigmoid().bernoulli()|at::normal($a, 1.0)|torch::randint_like($a, 3)|$a.lerp($a, $a)]>
fi  12  = = <[F::pad($a, F::PadFuncOptions({0, 0}))|$a.repeat_interleave(1, 0)|$a.cumsum(0, @float).type_as($a)]>
fi  12  f - $a.<[sum|mean|prod]>(0, false, @float)
f   2   f 2 <[torch::max_pool1d($a, 1)|torch::avg_pool1d($a, 1)|nn::AdaptiveAvgPool1d(4)($a)|nn::Softmax(1)($a)]>
i   01  i + torch::one_hot($a.to(torch::kLong).clamp(0, 3), 4)
f   012 f = nn::<[ReLU|Tanh|Sigmoid|GELU|Softplus]>()($a)
i   012 f = nn::<[Tanh|Sigmoid|Softsign]>()($a)
f   2   f 2 nn::<[Linear(4, 4)|BatchNorm1d(4)|GRUCell(4, 4)|PReLU()]>($a.to(torch::get_default_dtype()))
i   01  f + nn::Embedding(4, 4)($a.to(torch::kLong).clamp(0, 3))
""")

# `net` is a module of the program's, which other statements convert and freeze.
LAYERS = forms("""
f   12  f = net<[|->forward]>($a.<[to(net->weight.dtype())|type_as(net->bias)]>)
f   12  f = nn::Sequential(net, nn::<[ReLU|Tanh|Identity]>())->forward($a.type_as(net->bias))
f   12  f = F::linear($a.to(net->weight), net->weight, net->bias)
f   012 f 2 $a <[+|*]> net-><[weight|weight.detach()|parameters()[0]]>
""")

# Statements that write into `$a`. No `$b` has a higher rank than it. `fill_` is for floating tensors only,
# because with a tensor that has a graph it makes even integers require grad.
WRITES = forms("""
fi  012 - - $a.<[zero_()|fill_(1)|add_(1)|mul_(2)|clamp_(0, 2)|relu_()|neg_()]>
f   012 - - $a.<[uniform_()|normal_()|sigmoid_()|div_(2.5)]>
f   012 - - $a <[+=|-=|*=|/=]> $b
f   012 - - $a.<[add_|mul_|copy_|sub_|lt_|eq_]>($b)
i   012 - - $a.<[add_|mul_|copy_]>($b)
fib 012 - - $a.<[copy_($b)|masked_fill_($c > 0, 1)]>
f   012 - - $a.fill_($b.sum())
fib 012 - - $a.<[detach()|data()]>.copy_($b)
fib 12  - - $a<[[0]|.index({Slice(0, 2)})|.select(-1, 1)|.index({@indices})]> = $b.sum()
f   12  - - $a<[[0]|.narrow(0, 1, 2)|.t()|.contiguous()|.to(@float)|.reshape(-1)|.cpu()]>.add_($b.sum())
fi  12  - - $a.index_put_({<[0|Slice(1)|@indices]>}, $b.sum().type_as($a))
f   012 - - { torch::NoGradGuard guard; torch::<[add|mul]>_out($a, $c, $b); }
f   012 - - $a.set_data($c.detach())
fib 2   - - $a.<[t_()|transpose_(0, 1)]>
fib 012 - - $a.unsqueeze_(0).squeeze_(0)
f   012 - - $a.<[requires_grad_()|set_requires_grad(true)|set_requires_grad(false)|detach_()]>
""")
