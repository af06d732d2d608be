// Time from source text to a first result. The small problem size keeps execution out of it.
#include "measures.h"
#include "report.h"
#include "source.h"
#include "timing.h"

#include <stdlib.h>

void measure_first_result(const Device *device, const Workload *workload, uint64_t nonce, Scale scale)
{
    Job *job = job_create(device, workload, scale);
    char *plain = source_load(workload->name);
    char *source = source_with_nonce(plain, nonce);

    double start = now_ms();
    job_build(job, source);
    job_run(job);
    double elapsed = now_ms() - start;

    job_validate(job);
    job_destroy(job);
    free(source);
    free(plain);
    report_value("first_result_ms", elapsed);
}
