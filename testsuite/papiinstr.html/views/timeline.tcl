# The timeline.

page_test "a trace is binned over time, by function and by thread" {
    copy_sample
    set header timestamp_ns,function,depth,time_ns,PAPI_L2_DCM
    set start 1700000000000000000
    set calls {}
    for {set call 1} {$call <= 20000} {incr call} {
        lappend calls [expr {$start + 1000 * $call}],parse,1,[expr {$call < 20000 ? 100 : 900}],
    }
    write_rows sample/trace-0.csv $header [list {*}$calls $start,main,0,30000000,8]
    write_rows sample/trace-1.csv $header [list $start,$odd,0,5,1 $start,unlisted,0,5,2]
    browser::visit [make_page sample] #timeline
    check_equal [browser::texts {.lane .code}] [list parse $odd main {(all other functions)}]
    check_match [browser::text {.label .hint}] {^20,000 calls.*peak 66\|1 call }
    browser::press End
    check_match [browser::text {#view-timeline .footer}] {Longest call900 nsTime per call[\d.]+ nsIn the table$}
    choose Lanes Threads
    choose Height Longest
    check_match [browser::text {.label .hint}] {^20,001 calls.*peak 30.0 ms\|2 calls.*peak 5 ns$}
    browser::click {.lane[data-index='1'] .plot}
    set footer [browser::text {#view-timeline .footer}]
    browser::resize 390 780
    browser::visit page.html [browser::value location.hash]
    check_equal [browser::text {#view-timeline .footer}] $footer "restored from the address"
    check_match [browser::text {.label .hint}] {peak 5 ns$}
    check {[browser::box .plot width] > 300}
}

page_test "time counts from the start of the run, and the slowest call is named in any lane" {
    foreach rank {0 1} {
        flat_result job/$rank {f 1 10} fact rank $rank fact start_ns 1700000000000000000 sites {
            function,symbol,kind,file,line,thread,thread_name,calls,function_file
            f,f,body,/src/app.c,1,3,<b>io,1,/src/app.c
        } trace-3 "timestamp_ns,function,depth,time_ns
            1700000100000000000,f,0,50
            1700000100250001000,rare$rank,0,[expr {100 + 800 * $rank}]
            1700000100500000000,f,0,[expr {60 + $rank}]"
    }
    browser::visit [make_page job] #timeline
    check_equal [lrange [browser::texts {.axis span}] 0 1] {{100 s} {100.1 s}}
    browser::click button {Slowest call}
    check_match [browser::text {#view-timeline .footer}] \
        {rare1, 900 ns, on thread 3 \(<b>io\) of rank 1.*100.250001 s, 2023-11-14 22:15:00.250001 UTC}
    browser::press s
    check_match [browser::text {#view-timeline .footer}] {f, 61 ns, on thread 3 \(<b>io\) of rank 1}
    choose Lanes Threads
    check_equal [browser::texts {.lane .code}] {{thread 3 (<b>io) of rank 0} {thread 3 (<b>io) of rank 1}}
    browser::click {.lane button} {slowest 100}
    check_match [browser::text {#view-timeline .footer}] {rare0, 100 ns}
}

page_test "kept snapshots show change over time, and a window says that it is one" {
    write_text steps.c {
        void papiinstr_snapshot(const char *label);
        static void work(void) {}
        int main(void) {
            work();
            papiinstr_snapshot("<b>warm");
            for (int i = 0; i < 30; i++) work();
        }
    }
    must_run $GCC {*}[plugin_flags] steps.c -o steps -L$BUILD -lpapiinstr -Wl,-rpath,$BUILD
    must_run ./steps
    browser::visit [make_page]
    browser::click .name work
    browser::click {.detail a} {Over time}
    check_match [browser::text {#view-timeline .footer}] {^workUp to<b>warmCalls1Bar0 to .*per call}
    browser::press Right
    check_match [browser::text {#view-timeline .footer}] {^workCalls30Bar.*p50}
    browser::visit [make_page --from=<b>warm]
    check_match [browser::text #caveats] {from snapshot 1.*<b>warm}
    check_equal [browser::texts b] {}
}

page_test "a trace of slow calls only does not pass for all the calls" {
    flat_result made {f 900 9000} fact trace_above_ns 1000 trace-0 {
        timestamp_ns,function,depth,time_ns
        5000,f,0,2000
    }
    browser::visit [make_page made] #timeline
    check_match [browser::text {.label .hint}] {^1 traced call .*peak 2.00 .s}
}

page_test "only a function that has a lane leads to the timeline" {
    flat_result made {slow 9 9000 quick 9 90} fact trace_above_ns 1000 trace-0 {
        timestamp_ns,function,depth,time_ns
        5000,slow,0,2000
    }
    browser::visit [make_page made]
    browser::click .name quick
    check_equal [browser::texts {.detail .toolbar a}] {{In the flame graph}}
    browser::click .name slow
    browser::click {.detail a} {Over time}
    check_equal [browser::text {#view-timeline .footer strong}] slow
}

page_test "in a window, time still counts from the start of the run" {
    set start {fact start_ns 1700000000000000000}
    foreach number {1 2} {
        flat_result made/snapshots/$number [list f $number ${number}00] {*}$start \
            fact elapsed_ns ${number}0000000000
    }
    flat_result made {f 3 300} {*}$start fact elapsed_ns 30000000000 trace-0 {
        timestamp_ns,function,depth,time_ns
        1700000005000000000,f,0,100
        1700000012000000000,f,0,100
        1700000025000000000,f,0,100
    }
    browser::visit [make_page made --from @1] #timeline
    check_match [browser::text {#view-timeline .footer}] {It began at12 s, 2023-11-14 22:13:32.000000 UTC}
    choose Lanes {Functions, by}
    check_match [browser::text {#view-timeline .footer}] {Bar10 s to 20 s, from 2023-11-14 22:13:30.000000 UTC}
    check_equal [lindex [browser::texts {.axis span}] 0] {10 s}
}
