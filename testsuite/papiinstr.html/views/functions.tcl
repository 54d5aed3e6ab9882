# The table of functions, the panel beside it, and the charts.

page_test "the table sorts, with what was not measured last and never as zero" {
    browser::visit [sample_page]
    browser::click {.head button} Calls
    check_equal [names] [list $literal parse $odd counted main]
    browser::click {.head button} PAPI_L2_DCM
    check_equal [names] [list main $odd parse $literal counted]
    browser::press Enter
    check_equal [names] [list $literal parse $odd main counted]
    set cells [browser::texts {.body [data-index='4'] .figure}]
    check_equal [lsort -unique $cells] "7 \u2013"
}

page_test "the keyboard searches and walks the table" {
    browser::visit [sample_page]
    browser::press / MAIN.c
    check_equal [names] [list $odd $literal main counted]
    browser::press Enter Down
    check_equal [browser::text {.detail h2}] $literal
    check_match [browser::text {.detail .warning}] {short}
    browser::press End
    check_match [browser::text .detail] {^counted.*nothing else was measured}
    browser::press / absent
    check_equal [browser::text {#view-functions .status}] {0 of 5 functions}
}

page_test "a function has its latency distribution, callers and callees" {
    browser::visit [sample_page]
    check_match [browser::text {.histogram rect}] {^32.8 .s to .*: 90 calls.*\|262 .s .*: 10 calls}
    set heights [browser::attributes {.histogram rect} height]
    check {round([lindex $heights 0] / [lindex $heights 1]) == 9}
    check_equal [browser::texts {.detail li a}] [list main $literal]
    browser::click {.detail li a} main
    check_equal [browser::text {.detail h2}] main
}

page_test "each measure has a bar chart that leads to the table" {
    browser::visit [sample_page]
    browser::press 2
    set chart {[aria-label=PAPI_L2_DCM]}
    check_equal [lrange [browser::texts "$chart .bar .figure"] 0 3] {750 75.0% 150 15.0%}
    check_equal [lindex [browser::attributes "$chart .fill" style] 1] width:20%
    choose {Rank by} Total
    check_equal [lindex [browser::texts "$chart .code"] 0] main
    browser::click "$chart .bar" $odd
    check_equal [browser::text {.detail h2}] $odd
}

page_test "ratios follow their events" {
    set events {PAPI_TOT_INS PAPI_TOT_CYC self_PAPI_TOT_INS self_PAPI_TOT_CYC}
    write_result calls,[join $events ,] {f 1,900,900,500,200}
    write_rows made/run.csv key,value {format,1 ended,exec {events,"PAPI_TOT_INS,PAPI_TOT_CYC"}}
    browser::visit [make_page made]
    check_equal [lindex [browser::texts {.head button}] 4] IPC
    check_equal [lindex [browser::texts {.body [role=gridcell]}] 4] 2.50
}

page_test "a count-only result shows counts and no times" {
    write_result calls {rare 2 frequent 50}
    browser::visit [make_page made]
    check_equal [browser::texts {nav a}] {Functions Charts Run}
    check_equal [browser::texts {.head button}] {Function Calls Source}
    check_equal [names] {frequent rare}
}

page_test "estimates are marked and have their errors" {
    write_result calls,time_ns,self_time_ns,error_time_ns,error_self_time_ns {
        sampled 900,9000,8000,500,400 exact 1,70,70,0,0
    }
    browser::visit [make_page made]
    check_equal [browser::texts {.body .figure.first}] [list "\u2248 9.00 \u00b5s" {70 ns}]
    check_match [browser::text {.detail td}] "^9.00 \u00b5s\n\u00b1 500 ns\\|8.00 \u00b5s\n\u00b1 400 ns"
    browser::press 2
    check_equal [browser::attributes {.bar:has(.error)} href] {{#functions/0}}
}

page_test "several processes are summed, with their spread" {
    foreach {rank time} {0 100 1 300} {
        write_result calls,time_ns,self_time_ns [list f 1,$time,$time]
        file rename made rank$rank
    }
    browser::visit [make_page rank0 rank1]
    check_equal [browser::text {.detail td}] {400 ns|400 ns|200 ns|100 ns|200 ns|300 ns}
}

page_test "100,000 functions need only the rows in sight" {
    set rows {}
    for {set index 1} {$index <= 100000} {incr index} { lappend rows f$index $index }
    write_result calls $rows
    browser::visit [make_page made]
    browser::press End
    check_equal [lindex [names] end] f1
    check {[llength [names]] < 100}
}

page_test "time on the CPU ranks, waiting has columns, and counted-only rows are marked" {
    set measures time_ns,off_cpu_ns,preempted_ns,perf::TASK-CLOCK
    write_result calls,$measures,self_[string map {, ,self_} $measures] {
        poll 1,9000,8900,100,100,9000,8900,100,100 serve 1,3000,0,0,3000,3000,0,0,3000 tiny 9,,,,,,,,
    }
    write_rows made/run.csv key,value {format,2 {ended,exit 0} elapsed_ns,20000000 probes_ns,8000000}
    browser::visit [make_page made]
    check_equal [names] {serve poll tiny}
    check_equal [browser::texts {.head .figure.first}] {{On the CPU} Time Blocked Preempted perf::TASK-CLOCK}
    check_equal [browser::texts {.body [data-index='0'] .figure.first}] \
        [list {100 ns} "9.00 \u00b5s" "8.80 \u00b5s" {100 ns} {100 ns}]
    check_equal [browser::texts {.counted .name}] tiny
    browser::press End
    check_match [browser::text .detail] {cost is in its callers}
    check_match [browser::text #caveats] {40.0% of the run.*suggest}
}

page_test "results without times start with their first event" {
    write_result calls,sim::L1_DCM,self_sim::L1_DCM {busy 900,5,5 missing 1,70,70}
    write_rows made/run.csv key,value {format,2 {ended,exit 0} model,L1=32K/8 unseen_percent,40}
    browser::visit [make_page made]
    check_equal [names] {missing busy}
    check_match [browser::text #caveats] {40%.*prebuilt}
}

page_test "sampled latencies are marked" {
    write_result calls,time_ns,self_time_ns,error_time_ns,error_self_time_ns,p50_ns,max_ns {
        some 900,90000,90000,500,500,100,488
    }
    write_rows made/run.csv key,value {format,1 ended,exec sample,auto}
    browser::visit [make_page made]
    check_equal [browser::texts {.detail dd}] [list "\u2248 100 ns" "\u2248 488 ns"]
    check_equal [lrange [browser::texts {.body .figure}] 3 4] [list "\u2248 100 ns" "\u2248 100 ns"]
}

page_test "every callee is listed with its time, the costliest first" {
    write_fan {f1 100 f2 200 f3 300 f4 400 f5 500 f6 600 f7 700 f8 800 f9 900 f10 990}
    browser::visit [make_page made] #functions/0
    check_equal [browser::texts {.detail li a}] {f10 f9 f8 f7 f6 f5 f4 f3 f2 f1}
    check_equal [lindex [browser::texts {.detail li .figure}] 0] {990 ns}
}

page_test "a formula is a column that sorts" {
    browser::visit [sample_page --metric rarity=1/calls]
    browser::click {.head button} rarity
    check_equal [names] [list main counted $odd parse $literal]
}

page_test "imbalance is a column that sorts and names the slowest" {
    foreach {rank large uneven} {0 9000 1000 1 9000 5000} {
        write_text job/$rank/run.csv key,value\nformat,2\nrank,$rank\nended,exec\n
        write_text job/$rank/callpaths.csv callpath,calls,id,parent,function,symbol,file\n
        write_text job/$rank/histograms.csv function,symbol,file,low_ns,high_ns,count\n
        write_rows job/$rank/functions.csv function,symbol,file,line,calls,time_ns,self_time_ns \
            [list large,large,a.c,1,1,$large,$large uneven,uneven,a.c,2,1,$uneven,$uneven]
    }
    browser::visit [make_page job]
    check_equal [names] {large uneven}
    browser::click {.head button} {Self imbalance, ranks}
    check_equal [names] {uneven large}
    check_match [browser::text {#view-functions .body}] {rank 1: 2.00}
}

proc neighbours {} {
    return [browser::value {[...document.querySelectorAll('.detail li')]
        .map(item => `${item.children[0].textContent}: ${item.children[1].textContent}`)}]
}

page_test "each caller has its own calls under recursion" {
    measure_program recursive.c {}
    browser::visit [make_page]
    browser::click .name fib
    check_equal [neighbours] {{fib: 21,890 calls} {main: 1 call} {fib: 21,890 calls}}
    check_match [browser::text .detail] {21,890 of the calls are recursive.*Per outermost call: \d}
    browser::click .name is_even
    check_equal [neighbours] {{is_odd: 50 calls} {main: 1 call} {is_odd: 50 calls}}
    check_equal [lindex [browser::texts {.detail li .figure}] 0] recursive
    browser::click .name start
    check_equal [neighbours] {{start: 1 call} {no timed caller: 1 call} {start: 1 call}}
    browser::click {.detail a} {In the flame}
    check_match [browser::text {#view-flame .footer}] {Calls1, and 1 recursive}
}

page_test "values, items, rounds and the slowest calls are shown with their function" {
    write_text rules "@profile=function,loop\nfile:*\n@by=return items=return\npoll_queue\n"
    measure_program server.c filter=rules
    browser::visit [make_page]
    browser::click .name poll_queue
    check_match [browser::text .detail] {Calls: 100, items: 160.*Per item.*Without the empty calls20 calls}
    browser::click {[aria-label=Values] .head button} Calls
    check_equal [browser::texts {[aria-label=Values] .body [role=gridcell]:nth-child(-n+3)}] {0 80 0 8 20 160}
    browser::click .name {main [loop}
    check_match [browser::text .detail] {Calls: 1, rounds: 100.*Per round}
    check_equal [browser::box {[aria-label=Values]} height] 0
    browser::click .name request
    check_equal [llength [browser::texts {.slowest summary}]] 2
    check_match [browser::text {.slowest summary}] {(blocked|preempted|off the CPU)at [\d.]+ \S*sthread 1 \(<b>io\)}
    browser::click {.slowest summary}
    check_match [browser::text {.slowest [open] dl}] "^Began\\d{4}-.* UTC.*Call pathserve \u203a request"
    check_equal [browser::texts b] {}
}

page_test "the panel says why callees can come to more than the total above an OpenMP region" {
    make_result made functions {
        function,symbol,file,line,calls,time_ns,self_time_ns
        main,main,a.c,9,1,400,0
        solve,solve,a.c,1,1,400,100
        solve [omp 0],solve._omp_fn.0,a.c,2,2,600,600
    } callpaths {
        callpath,calls,time_ns,self_time_ns,id,parent,function,symbol,file
        main,1,700,0,1,,main,main,a.c
        main;solve,1,700,100,2,1,solve,solve,a.c
        main;solve;solve [omp 0],2,600,600,3,2,solve [omp 0],solve._omp_fn.0,a.c
    }
    browser::visit [make_page made] #functions/0
    check_match [browser::text .detail] {Time400 ns.*1 call700 ns.*also have the OpenMP workers}
    browser::click .name {solve [omp}
    check_equal [string first OpenMP [browser::text .detail]] -1
}

page_test "the panel says why a recursive function's values come to more than its total" {
    flat_result made {nested 2 500 flat 2 500} values {
        function,symbol,file,value,calls,time_ns,self_time_ns
        nested,nested,/src/app.c,1,1,500,200
        nested,nested,/src/app.c,0,1,300,300
        flat,flat,/src/app.c,1,1,200,200
        flat,flat,/src/app.c,0,1,300,300
    }
    browser::visit [make_page made]
    browser::click .name nested
    check_match [browser::text .detail] {values come to more than Total}
    browser::click .name flat
    check_equal [string first {come to more} [browser::text .detail]] -1
}
