/* The folder that holds a video's finished frames and encoded parts. It remembers which job they
 * belong to, so that two jobs are never mixed. Several processes may share it. */
#pragma once

#include "base/error.h"

/* The name of the list from which the parts are joined. */
#define JOB_FOLDER_LIST "parts.ffconcat"

/* Makes the folder if need be, and claims it for the job that `description` identifies. Fails with
 * ERROR_INPUT if it holds the frames or parts of any other. */
bool job_folder_claim(const char *folder, const char *description, Error *err);

/* The path of a frame, and the name of an encoded part. The caller frees them. */
char *job_folder_frame(const char *folder, int frame);
char *job_folder_part_name(int part, int crf, const char *ending);

/* Whether the frame's file is there, and was not cut short on its way from another machine. */
bool job_folder_has_frame(const char *folder, int frame);

/* Whether it holds any frame or part. */
bool job_folder_has_work(const char *folder);

/* Removes the unfinished files that killed runs have left. Only for a finished job. */
void job_folder_tidy(const char *folder);

/* Removes the job's files, and then the folder unless something else is in it. */
void job_folder_remove(const char *folder);
