"""The programs that the metamorphic test draws from: each fault, with the near misses that must stay silent.

A scenario is a function with one statement to a line. Variables are `$name`, and are declared with their types.
`@key` stands for the first of that key's two texts in a faulty program, and in a near miss one such key stands for its
second. A faulty program has the check's finding on the line marked `// BUG`. A scenario without a check has no
one right answer, and need only get the same one however it is written. `else {` has a line of its own.
"""

from typing import NamedTuple


class Scenario(NamedTuple):
    check: str
    code: str
    switches: dict[str, tuple[str, str]]


# Calls that keep a graph, a view of the storage, or the dtype.
GRAPH = "<[|.clone()|.cpu()|.mean()|.to(torch::kDouble)|.mul(2)|.unsqueeze(0)]>"
VIEW = "<[|.detach()|.cpu()|.contiguous()|.to(torch::kFloat)|.unsqueeze(0)|.flatten()]>"
DTYPE = "<[|.clone()|.abs()|.mul(2.5)|.contiguous()|.detach()|.cpu()]>"

LOSS = "<[torch::mse_loss|torch::l1_loss|torch::huber_loss|torch::smooth_l1_loss|F::mse_loss]>"
LOOP = "<[for (int $step = 0; $step < $steps; ++$step)|for (int $step = 0; $step < 100; ++$step)|while (more())]>"
ROW = "<[[0]|[-1]|.select(0, 3)|.narrow(0, 8, 2)|.slice(0, 0, 4)|.index({5})]>"
DETACH = "<[.detach()|.detach().clone()|.data()]>"
COPY = "<[.clone()|.mul(1)|.to(torch::kDouble)]>"

SCENARIOS = [
    Scenario(
        "retained-graph",
        f"""
        void $function(int $steps) {{
          nn::Linear $net(8, 1);
          torch::optim::SGD $sgd($net->parameters(), 0.1);
          std::vector<torch::Tensor> $history;
          torch::Tensor $total = torch::zeros({{1}});
          {LOOP} {{
            torch::Tensor $input = torch::randn({{4, 8}});
            torch::Tensor $output = $net<[|->forward]>($input);
            torch::Tensor $loss = <[$output.pow(2).mean()|{LOSS}($output, torch::ones({{4, 1}}))]>;
            $sgd.zero_grad();
            $loss.backward();
            $sgd.step();
            torch::Tensor $kept = $loss{GRAPH}@cut;
            <[$history.push_back($kept)|$history.emplace_back($kept)|$total += $kept|$total = $total + $kept]>; // BUG
          }}
        }}""",
        {"cut": ("", DETACH)},
    ),
    Scenario(
        "retained-graph",
        f"""
        void $function(int $steps) {{
          nn::Linear $net(8, 8);
          std::vector<torch::Tensor> $outputs;
          @guard
          {LOOP} {{
            torch::Tensor $input = torch::randn({{4, 8}});
            torch::Tensor $hidden = $net($input)<[|.relu()|.tanh()]>;
            torch::Tensor $output = $hidden{GRAPH};
            if (<[more()|$steps > 2|true]>) {{
              $outputs.push_back($output); // BUG
            }}
          }}
          @use
        }}""",
        {"guard": ("", "torch::NoGradGuard $guard;"), "use": ("", "torch::stack($outputs).sum().backward();")},
    ),
    Scenario(
        "retained-graph",
        f"""
        void $function(int $steps) {{
          nn::<[GRUCell|RNNCell]> $cell(8, 8);
          torch::optim::SGD $sgd($cell->parameters(), 0.1);
          torch::Tensor $state = torch::zeros({{4, 8}});
          {LOOP} {{
            torch::Tensor $input = torch::randn({{4, 8}});
            $state = $cell($input, $state); // BUG
            torch::Tensor $loss = $state.pow(2).mean();
            $sgd.zero_grad();
            $loss.backward();
            $sgd.step();
            @cut
          }}
        }}""",
        {"cut": ("", "<[$state = $state.detach()|$state.detach_()]>;")},
    ),
    Scenario(
        "retained-view",
        f"""
        torch::Tensor $function() {{
          torch::Tensor $table = torch::<[randn|zeros]>({{@rows, 1024}});
          torch::Tensor $scaled = $table<[| * 2|.relu()|.detach()]>;
          torch::Tensor $row = $scaled{ROW};
          torch::Tensor $result = $row{VIEW}@copy;
          return $result; // BUG
        }}""",
        {"rows": ("<[512|4096]>", "12"), "copy": ("", COPY)},
    ),
    Scenario(
        "retained-view",
        f"""
        void $function(std::vector<torch::Tensor> &$samples, int $steps) {{
          {LOOP} {{
            torch::Tensor $batch = torch::randn({{512, 1024}});
            torch::Tensor $row = $batch{ROW};
            torch::Tensor $sample = $row{VIEW}@copy;
            $samples.push_back($sample); // BUG
            @parent
          }}
        }}""",
        {"copy": ("", COPY), "parent": ("", "$samples.push_back($batch);")},
    ),
    Scenario(
        "loss-dtype-mismatch",
        f"""
        void $function() {{
          nn::Linear $net(8, 1);
          @convert
          torch::Tensor $input = torch::randn({{4, 8}}, $net->weight.options());
          torch::Tensor $raw = torch::<[rand|ones]>({{4, 1}}, torch::@dtype);
          torch::Tensor $target = $raw{DTYPE};
          torch::Tensor $output = $net($input)<[|.sigmoid()|.tanh()]>;
          torch::Tensor $loss = {LOSS}($output, $target); // BUG
          $loss.backward();
        }}""",
        {"dtype": ("kDouble", "kFloat"), "convert": ("", "$net->to(torch::kDouble);")},
    ),
    Scenario(
        "loss-shape-mismatch",
        f"""
        void $function() {{
          nn::Linear $net(8, 1);
          torch::Tensor $input = torch::randn({{16, 8}});
          torch::Tensor $target = torch::rand({{16}}){DTYPE}@column;
          torch::Tensor $output = $net($input)@flat;
          torch::Tensor $loss = {LOSS}($output, $target); // BUG
          $loss.backward();
        }}""",
        {"column": ("", ".unsqueeze(1)"), "flat": ("", "<[.squeeze(1)|.view({-1})]>")},
    ),
    Scenario(
        "softmax-before-loss",
        """
        void $function() {
          nn::Linear $net(8, 3);
          torch::Tensor $labels = torch::tensor({0, 1, 2, 1});
          torch::Tensor $logits = $net(torch::randn({4, 8}));
          torch::Tensor $scores = $logits@activation;
          torch::Tensor $loss = F::cross_entropy($scores, $labels); // BUG
          $loss.backward();
        }""",
        {"activation": (".softmax(<[1|-1]>)", "<[|.relu()|.mul(2)]>")},
    ),
    Scenario(
        "index-type",
        f"""
        torch::Tensor $function() {{
          torch::Tensor $table = torch::randn({{8, 4}});
          torch::Tensor $positions = torch::arange(4);
          torch::Tensor $halves = $positions@divide;
          torch::Tensor $indices = $halves<[|.clone()|.flip(0)]>;
          torch::Tensor $rows = $table{DTYPE}.index_select(0, $indices); // BUG
          return $rows;
        }}""",
        {"divide": ("<[ / 2| * 0.5|.to(torch::kFloat)]>", '<[ * 2|.div(2, "floor")]>')},
    ),
    Scenario(
        "element-type-mismatch",
        f"""
        void $function(double &$sum) {{
          torch::Tensor $values = torch::rand({{4, 8}}, torch::@dtype);
          torch::Tensor $scaled = $values{DTYPE};
          $sum += $scaled.<[data_ptr<float>()[0]|accessor<float, 2>()[0][0]]>; // BUG
        }}""",
        {"dtype": ("kDouble", "kFloat")},
    ),
    Scenario(
        "noncontiguous-data-ptr",
        """
        float $function() {
          torch::Tensor $matrix = torch::rand({4, 8});
          torch::Tensor $part = $matrix.<[t()|select(1, 0)|slice(1, 0, 2)]>;
          torch::Tensor $packed = $part<[|.detach()|.cpu()]>@pack;
          float $value = $packed.data_ptr<float>()[3]; // BUG
          return $value;
        }""",
        {"pack": ("", ".contiguous()")},
    ),
    Scenario(
        "dangling-blob",
        f"""
        torch::Tensor $function() {{
          std::vector<float> $buffer(64, 1);
          torch::Tensor $wrapped = torch::from_blob($buffer.data(), {{8, 8}});
          torch::Tensor $result = $wrapped{VIEW}@copy;
          return $result; // BUG
        }}""",
        {"copy": ("", COPY)},
    ),
    Scenario(
        "discarded-result",
        f"""
        torch::Tensor $function() {{
          torch::Tensor $image = torch::rand({{4, 8}});
          torch::Tensor $scaled = $image{DTYPE};
          $scaled.@call; // BUG
          return $scaled;
        }}""",
        {"call": ("<[clamp(0, 1)|mul(2)|to(torch::kDouble)|softmax(1)|sum(1)]>", "<[clamp_(0, 1)|mul_(2)]>")},
    ),
    Scenario(
        "missing-zero-grad",
        f"""
        void $function(int $steps) {{
          nn::Linear $net(8, 1);
          torch::optim::SGD $sgd($net->parameters(), 0.1);
          {LOOP} {{
            @clear
            torch::Tensor $output = $net(torch::randn({{4, 8}}));
            torch::Tensor $loss = $output.pow(2).mean();
            $loss.backward(); // BUG
            $sgd.step();
          }}
        }}""",
        {"clear": ("", "<[$sgd.zero_grad()|$net->zero_grad()]>;")},
    ),
    Scenario(
        "missing-no-grad",
        f"""
        void $function(float &$sum, int $steps) {{
          nn::Linear $net(8, 3);
          $net->eval();
          @guard
          {LOOP} {{
            torch::Tensor $input = torch::randn({{4, 8}});
            torch::Tensor $output = $net($input); // BUG
            torch::Tensor $score = $output.<[max|mean|argmax]>();
            $sum += $score.item<float>();
          }}
        }}""",
        {"guard": ("", "torch::<[NoGradGuard|InferenceMode]> $guard;")},
    ),
    Scenario(
        "retained-graph",
        f"""
        void $function(float &$sum, int $steps) {{
          nn::Linear $net(8, 1);
          std::vector<torch::Tensor> $history;
          {LOOP} {{
            torch::Tensor $loss = $net(torch::randn({{4, 8}})).pow(2).mean();
            $loss.backward();
            if (<[more()|$steps > 2]>) {{
              $history.push_back($loss@cut); // BUG
            }}
            else {{
              $sum = $sum + $loss.item<float>();
            }}
          }}
        }}""",
        {"cut": ("", DETACH)},
    ),
    Scenario(
        "index-type",
        """
        torch::Tensor $function(bool $shuffle) {
          torch::Tensor $order;
          if (<[$shuffle|more()]>) {
            $order = torch::randperm(4)@convert;
          }
          else {
            $order = torch::arange(4)@convert;
          }
          torch::Tensor $rows = torch::randn({8, 4}).index_select(0, $order); // BUG
          return $rows;
        }""",
        {"convert": (".to(torch::kFloat)", "")},
    ),
    Scenario(
        "",
        """
        torch::Tensor $function(torch::jit::Module &$script, bool $learned) {
          torch::Tensor $order;
          if (<[$learned|more()]>) {
            $order = $script.forward({torch::rand({3})}).toTensor();
          }
          else {
            $order = torch::rand({3});
          }
          torch::Tensor $rows = torch::randn({8, 4}).index_select(0, $order);
          return $rows;
        }""",
        {},
    ),
    Scenario(
        "index-out-of-range",
        """
        void $function(float &$sum, torch::Tensor &$values) {
          for (int64_t $at = 0; $at @below $values.size(0); ++$at) {
            torch::Tensor $value = $values<[[$at]|.select(0, $at)]>; // BUG
            $sum += $value.item<float>();
          }
        }""",
        {"below": ("<=", "<")},
    ),
    Scenario(
        "index-out-of-range",
        """
        void $function(float &$sum) {
          torch::Tensor $values = torch::rand({4});
          int64_t $at = 2;
          $at = $at + @step;
          $sum += $values[$at].item<float>(); // BUG
        }""",
        {"step": ("<[2|5]>", "1")},
    ),
    Scenario(
        "noncontiguous-data-ptr",
        """
        void $function(float &$sum) {
          torch::Tensor $column = torch::rand({8, 4}).select(1, 0);
          Floats $data = $column.data_ptr<float>(); // BUG
          for (int $at = 0; $at < 8; ++$at) {
            $sum = $sum * 0.5f + $data[$at@stride];
          }
        }""",
        {"stride": ("", " * 4")},
    ),
    Scenario(
        "element-type-mismatch",
        """
        void $function(double &$sum, torch::Tensor &$values) {
          TORCH_CHECK($values.scalar_type() == torch::@dtype);
          $sum += $values.data_ptr<double>()[0]; // BUG
        }""",
        {"dtype": ("kFloat", "kDouble")},
    ),
]
